// Moves cards across a table that is already drawn in its new state, so motion never delays play.

import { cardBack } from "./cards.js";
import { el } from "./dom.js";

const EASE = "cubic-bezier(.2, .8, .25, 1)";
const MOST_IN_FLIGHT = 6;

export const motionIsWelcome = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * @param {DOMRect} from
 * @param {DOMRect} to
 */
function offset(from, to) {
  const x = from.left + from.width / 2 - (to.left + to.width / 2);
  const y = from.top + from.height / 2 - (to.top + to.height / 2);
  return `${x}px ${y}px`;
}

/**
 * Brings `node` to where it stands from the rectangle `from`.
 * @param {Element} node
 * @param {DOMRect} from
 */
export function arrive(node, from, delay = 0) {
  const to = node.getBoundingClientRect();
  const scale = Math.min(1.2, from.width / (to.width || 1));
  node.animate(
    [
      { translate: offset(from, to), scale, rotate: "-14deg", opacity: 0 },
      { opacity: 1, offset: 0.08 },
      { translate: "0 0", scale: 1, rotate: "0deg" },
    ],
    { duration: 420, delay, easing: EASE, fill: "backwards" },
  );
}

/**
 * Sends face-down cards from one element to another, above everything in `layer`.
 * @param {Element} layer
 * @param {Element} from
 * @param {Element} to
 * @param {number} count
 */
export function sendBacks(layer, from, to, count, delay = 0) {
  const [start, end] = [from, to].map((node) => node.getBoundingClientRect());
  for (let index = 0; index < Math.min(count, MOST_IN_FLIGHT); index += 1) {
    const ghost = layer.appendChild(el("span.in-flight", null, cardBack()));
    const home = ghost.getBoundingClientRect();
    const flight = ghost.animate(
      [
        { translate: offset(start, home), opacity: 1 },
        { opacity: 1, offset: 0.85 },
        { translate: offset(end, home), scale: 0.4, rotate: "25deg", opacity: 0 },
      ],
      { duration: 520, delay: delay + index * 90, easing: EASE },
    );
    flight.onfinish = flight.oncancel = () => ghost.remove();
  }
}

/** @param {Element | null} [node] */
export function shake(node) {
  if (!node || !motionIsWelcome()) return;
  node.animate({ translate: ["0", "-6px", "6px", "-4px", "3px", "0"] }, 360);
}
