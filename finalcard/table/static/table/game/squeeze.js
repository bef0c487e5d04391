// Keeps the hand and the buttons on a small screen, by giving up the table's ornaments one by one.
// How much must go depends on the seats, the open hands and the cards held, which CSS cannot count.

const STEPS = ["ornaments", "margins", "faces"]; // css/squeeze.css says what each gives up

/** @param {HTMLElement} table */
export function squeeze(table) {
  const page = document.documentElement;
  for (let taken = 0; taken <= STEPS.length; taken += 1) {
    table.dataset.squeeze = STEPS.slice(0, taken).join(" ");
    if (page.scrollHeight <= page.clientHeight) return;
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
