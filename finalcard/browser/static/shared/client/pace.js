// How long bots wait before they move, in every match that this browser starts.

import { read, write } from "./saved.js";

export const botDelay = () => read("pace", 900);

/** @param {number} ms */
export const setBotDelay = (ms) => write("pace", ms);
