// Parts of a screen or a dialog that are drawn again as things change.

import { places, refreshPlaces, watchPlaces } from "../client/places.js";
import { watchOtherTabs } from "../client/saved.js";
import { fill } from "../render/dom.js";
import { keepingFocus } from "./forms.js";

/**
 * Gives a function that redraws `node` only if `key` has changed, so news never disturbs a tap.
 * @param {HTMLElement} node
 * @returns {(key: unknown, content: () => Dom.Child) => void}
 */
export function section(node) {
  let drawnAs = "";
  return (key, content) => {
    if (JSON.stringify([key]) === drawnAs) return;
    drawnAs = JSON.stringify([key]);
    const hadFocus = node.contains(document.activeElement);
    keepingFocus(node, () => fill(node, content()));
    if (hadFocus && !node.contains(document.activeElement)) {
      node.tabIndex = -1;
      node.focus({ preventScroll: true });
    }
  };
}

/**
 * Calls `draw` now, and on each "change" of `source` for as long as `dialog` is open.
 * @param {HTMLDialogElement} dialog
 * @param {EventTarget} source
 * @param {() => void} draw
 */
export function whileOpen(dialog, source, draw) {
  source.addEventListener("change", draw);
  dialog.addEventListener("close", () => source.removeEventListener("change", draw));
  draw();
}

/**
 * Runs `load` now, and again when the page is returned to or the player or their places change.
 * @param {() => Promise<void>} load
 * @param {AbortSignal} signal
 */
export async function followingPlaces(load, signal) {
  await Promise.all([load(), refreshPlaces()]);
  const again = () => load().catch(() => {}); // what is on screen stays until the next try
  let loadedAs = JSON.stringify(places());
  watchPlaces(() => {
    if (JSON.stringify(places()) !== loadedAs) again();
    loadedAs = JSON.stringify(places());
  }, signal);
  watchOtherTabs("token", again, signal);
  document.addEventListener("visibilitychange", () => document.hidden || again(), { signal });
}
