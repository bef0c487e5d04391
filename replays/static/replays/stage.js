// The table, made to fit whatever room the page has left for it, so that the page never scrolls.

import { el } from "../shared/render/dom.js";
import { createTable } from "../shared/render/table.js";

const WIDE_PX = 640; // from here on, table.css lays the seats out for a desktop
const SHORT_PX = 340;
const SWIPE_PX = 40;
// In turn, until the table fits: what shared/css/squeeze.css gives up, and how small the rest is.
/** @type {[string, number][]} */
const SIZES = [
  ["", 1],
  ["ornaments", 1],
  ["ornaments margins", 1],
  ["ornaments margins", 0.9],
  ["ornaments margins", 0.8],
  ["ornaments margins", 0.7],
  ["ornaments margins", 0.6],
];

/**
 * Calls `step` with 1 when a finger sweeps to the left over `area`, and with -1 for the right.
 * @param {HTMLElement} area
 * @param {(direction: number) => void} step
 */
export function onSwipe(area, step) {
  /** @type {PointerEvent | null} */
  let down = null;
  area.classList.add("swipes");
  area.addEventListener("pointerdown", (event) => (down = event.isPrimary ? event : null));
  area.addEventListener("pointerup", ({ pointerType, pointerId, clientX, clientY }) => {
    if (pointerType === "mouse" || pointerId !== down?.pointerId) return;
    const [across, along] = [down.clientX - clientX, down.clientY - clientY];
    if (Math.abs(across) > Math.max(SWIPE_PX, Math.abs(along))) step(Math.sign(across));
  });
}

/** @param {(card: Api.Card | null) => void} [onTap] Null stands for the draw pile. */
export function createStage(onTap) {
  const surface = el(".stage-surface");
  const root = el("section.stage", { "aria-label": "The table" }, surface);
  /**
   * @param {Api.Card | null} card
   * @param {Dom.Heard<MouseEvent>} tap
   */
  function tapped(card, tap) {
    // In the hand, the arrow keys would move among the cards and no longer step.
    if (tap.detail) /** @type {HTMLElement} */ (tap.currentTarget).blur();
    onTap(card);
  }
  const table = createTable(surface, onTap && { onCard: tapped, onPile: (e) => tapped(null, e) });
  let [size, fitted, scene] = [0, "", ""];

  /** Within a round it only shrinks, or the table would pulse as the hands grow and dwindle. */
  function fit() {
    const { clientWidth: width, clientHeight: room } = root;
    const wanted = `${width} ${room} ${scene}`;
    if (wanted !== fitted) [size, fitted] = [0, wanted];
    const last = width < WIDE_PX || room < SHORT_PX ? SIZES.length - 1 : 0;
    for (; ; size += 1) {
      const [squeeze, zoom] = SIZES[size];
      table.root.dataset.squeeze = squeeze;
      const widest = width < WIDE_PX ? WIDE_PX - 1 : Infinity;
      surface.style.width = `${Math.min(width / zoom, widest)}px`;
      surface.style.minHeight = `${Math.floor(room / zoom)}px`;
      const scale = Math.min(zoom, room / surface.offsetHeight);
      surface.style.scale = String(scale);
      if (scale === zoom || size === last) return;
    }
  }
  const watcher = new ResizeObserver(() => requestAnimationFrame(fit));
  watcher.observe(root);
  watcher.observe(surface);

  /** @type {typeof table.draw} */
  function draw(view, options) {
    table.draw(view, options);
    const was = scene;
    scene = `${view.round} ${view.seats.filter(({ hand }) => hand).length}`;
    if (scene !== was && root.isConnected) fit();
  }
  return { root, draw };
}
