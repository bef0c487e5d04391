// Keeps the hand and the buttons on a small screen, by giving up the table's ornaments one by one.
// How much must go depends on the seats, the open hands and the cards held, which CSS cannot count.

const STEPS = ["ornaments", "margins", "faces"]; // shared/css/squeeze.css has each of them

/** @param {HTMLElement} table */
export function squeeze(table) {
  // Its least height is the screen's, which on a phone changes as the address bar comes and goes.
  const game = /** @type {HTMLElement} */ (table.closest(".game"));
  const room = Math.ceil(Number.parseFloat(getComputedStyle(game).minHeight));
  for (let taken = 0; taken <= STEPS.length; taken += 1) {
    table.dataset.squeeze = STEPS.slice(0, taken).join(" ");
    if (game.offsetHeight <= room) return;
  }
}

/**
 * @param {import("../../shared/render/table.js").Table} table
 * @param {AbortSignal} signal
 */
export function keepSqueezed({ root, hand }, signal) {
  const again = () => requestAnimationFrame(() => squeeze(root));
  // No step resizes the hand, so this cannot set itself off.
  new ResizeObserver(again).observe(hand);
  window.addEventListener("resize", again, { signal });
  document.fonts.ready.then(again);
}
