// The keyboard. One list both binds the keys and explains them.

import { el } from "../../shared/render/dom.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { complain } from "../../shared/ui/notices.js";
import { showRawEvent } from "./caption.js";
import { SPEEDS, viewpointsOf } from "./replay.js";
import { askWhatIf } from "./what-if.js";

/**
 * @import { Replay } from "./replay.js"
 * @param {Replay} replay
 * @param {number} direction
 */

function changeSpeed(replay, direction) {
  replay.setSpeed(SPEEDS[SPEEDS.indexOf(replay.speed) + direction] ?? replay.speed);
}

/** @param {Replay} replay */
function nextViewpoint(replay) {
  const all = viewpointsOf(replay.match, replay.isOpen);
  replay.lookThrough(all[(all.indexOf(replay.viewpoint) + 1) % all.length]).catch(complain);
}

// Of a pair of keys, the first gets the direction -1 and the second 1.
/** @type {[string[], string, (replay: Replay, way: number) => void][]} */
const BINDINGS = [
  [["ArrowLeft", "ArrowRight"], "Previous or next move", (replay, way) => replay.step("move", way)],
  [[",", "."], "Previous or next event", (replay, way) => replay.step("event", way)],
  [["[", "]"], "Previous or next round", (replay, way) => replay.step("round", way)],
  [["Home", "End"], "First or last event", (replay, way) => replay.go(way * Infinity)],
  [["p", "n"], "Previous or next event that the filter lists", (replay, way) => replay.jump(way)],
  [[" "], "Play or pause", (replay) => replay.togglePlay()],
  [["-", "+"], "Slower or faster", changeSpeed],
  [["v"], "Next viewpoint", nextViewpoint],
  [["w"], "What if? Try another move", (replay) => askWhatIf(replay).catch(complain)],
  [["Escape"], "Back to the match", (replay) => replay.endLine()],
  [["r"], "The raw event", (replay) => replay.line || showRawEvent(replay)],
  [["?"], "These keys", showKeys],
];
/** @type {Record<string, string>} */
const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", " ": "Space", Escape: "Esc" };

export function showKeys() {
  /** @param {string} key */
  const keyName = (key) =>
    el("kbd", null, KEY_NAMES[key] ?? (key.length > 1 ? key : key.toUpperCase()));
  const rows = BINDINGS.map(([keys, meaning]) => [
    el("dt", null, keys.map(keyName)),
    el("dd", null, meaning),
  ]);
  openDialog("Keyboard keys", el("dl.pairs.key-list", null, rows));
}

/** @param {Element} select */
const isOpen = (select) => CSS.supports("selector(:open)") && select.matches(":open");

/** A list that was chosen from with a pointer gives the keys back. */
function releaseLists() {
  let byPointer = false;
  document.addEventListener("pointerdown", () => (byPointer = true));
  document.addEventListener("keydown", () => (byPointer = false));
  document.addEventListener("change", ({ target }) => {
    if (byPointer && target instanceof HTMLSelectElement && !target.closest("dialog"))
      target.blur();
  });
}

/**
 * Whether the focused control has its own use for this key.
 * @param {Dom.Heard<KeyboardEvent>} event
 */
function isTaken({ key, target }) {
  if (target.matches("textarea")) return true;
  if (target.matches("select")) return !["ArrowLeft", "ArrowRight"].includes(key) || isOpen(target);
  if (target.matches("[type=radio], [type=range]") && key.startsWith("Arrow")) return true;
  return key === " " && target.matches("button, summary, [type=radio], [type=checkbox]");
}

/** @param {Replay} replay */
export function listenForKeys(replay) {
  releaseLists();
  document.addEventListener("keydown", (event) => {
    // AltGr, which some layouts need for brackets, arrives as Ctrl and Alt together.
    const modified =
      (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (
      modified ||
      event.defaultPrevented ||
      isTaken(event) ||
      document.querySelector("dialog[open]")
    )
      return;
    const key =
      event.key === "=" ? "+" : event.key.length > 1 ? event.key : event.key.toLowerCase();
    const [keys, , act] = BINDINGS.find(([bound]) => bound.includes(key)) ?? [];
    if (!act) return;
    event.preventDefault();
    act(replay, keys.indexOf(key) ? 1 : -1);
  });
}
