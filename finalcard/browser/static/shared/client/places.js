// The player's rooms, and the matches there that wait for them. Asking keeps their seats, so every
// page asks for as long as they are in a room.

import { mine } from "./player.js";
import { poll } from "./polling.js";
import { watchOtherTabs, write } from "./saved.js";

const PLAYING_MS = 2000;
const WAITING_MS = 4000;

const changes = new EventTarget();
/** @type {Api.Place[]} */
let known = [];
let asked = 0;
let answered = 0;

export const places = () => known;

export const refreshPlaces = poll(async () => {
  const number = (asked += 1);
  const found = await mine("/me/places");
  if (number > answered) {
    answered = number;
    known = found ? found.results : [];
    write("in-room", known.length > 0 || null);
    changes.dispatchEvent(new Event("change"));
  }
  if (!known.length) return null;
  return known.some(({ match }) => match) ? PLAYING_MS : WAITING_MS;
});

for (const name of ["in-room", "token"]) watchOtherTabs(name, refreshPlaces);

/**
 * Calls `onChange` after each answer.
 * @param {() => void} onChange
 * @param {AbortSignal} [signal]
 */
export const watchPlaces = (onChange, signal) =>
  changes.addEventListener("change", onChange, { signal });

/** @param {Api.Place} place */
export function seatWords({ on_turn: isOnTurn, away }) {
  if (away) return "You are away from your seat.";
  return isOnTurn ? "It is your turn." : "Your match is under way.";
}
