// The page's address follows the replay. A what-if is a page of its own in the browser's history.

import { el } from "../../shared/render/dom.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { explain, toast } from "../../shared/ui/notices.js";
import { readMoves } from "../choosing.js";

/** @import { Replay } from "./replay.js" */

const ADDRESS_MS = 350; // Safari refuses more than 100 changes of address in 30 seconds

/** @param {Replay} replay */
export async function copyLink(replay) {
  const url = new URL((replay.line ?? replay).link, location.href).href;
  const what = replay.line ? "this what-if" : "this move";
  try {
    await navigator.clipboard.writeText(url);
    toast(`Copied a link to ${what}.`);
  } catch {
    // There is no clipboard on plain HTTP.
    const box = el("input", { readonly: true, value: url, "aria-label": "Link" });
    openDialog(`A link to ${what}`, box);
    box.select();
  }
}

/**
 * Opens the what-if that the address names, or else shows the real match.
 * @param {Replay} replay
 */
export async function followAddress(replay) {
  const asked = new URLSearchParams(location.search);
  if (!asked.has("line")) return replay.endLine();
  if (!replay.isOpen) return toast("Other moves can be tried once this match is open.", "lock");
  try {
    const seat = replay.match.seats[Number(asked.get("seat"))] ? Number(asked.get("seat")) : 0;
    const reel = await replay.reelOf(String(seat));
    const seq = Math.max(1, Math.min(Number.parseInt(asked.get("at"), 10) || 1, reel.length));
    await replay.openLine(reel, reel.commandAt(seq)[1], readMoves(asked.get("line")));
  } catch (error) {
    toast(`This is the real match, since the what-if failed. ${explain(error)}`, "alert");
  }
}

/** @param {Replay} replay */
export function keepAddress(replay) {
  let timer = 0;
  const isAtLine = () => new URLSearchParams(location.search).has("line");
  function write() {
    clearTimeout(timer);
    timer = 0;
    history.replaceState(history.state, "", replay.line?.link ?? replay.link);
  }
  let hadLine = Boolean(replay.line);
  replay.on("line", () => {
    const hasLine = Boolean(replay.line);
    if (hasLine !== hadLine && hasLine !== isAtLine()) {
      if (hasLine) {
        history.replaceState(null, "", replay.link);
        history.pushState({ followsMatch: true }, "", replay.line.link);
      } else if (history.state?.followsMatch) history.back();
      else write();
    }
    hadLine = hasLine;
  });
  replay.on("cursor reel review line", () => (timer ||= setTimeout(write, ADDRESS_MS)));
  window.addEventListener("popstate", () => {
    clearTimeout(timer);
    timer = 0;
    followAddress(replay).then(write);
  });
}
