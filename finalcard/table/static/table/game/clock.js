// The turn timer, which stays in sight whatever is open over the table.

import { serviceNow } from "../../shared/client/api.js";
import { el } from "../../shared/render/dom.js";
import { turnLength } from "../../shared/render/durations.js";
import { pin } from "../../shared/ui/notices.js";
import { hasResigned } from "./session.js";
import { playSound } from "./sounds.js";

/** @import { Table } from "../../shared/render/table.js" */

const TICKING_SECONDS = 5;
const REMINDED_SECONDS = 60;

/**
 * Null when no clock is running.
 * @param {Api.View} view
 */
export const secondsLeft = ({ deadline }) =>
  deadline ? Math.max(0, Math.ceil((Date.parse(deadline) - serviceNow()) / 1000)) : null;

/**
 * @param {Table} table
 * @param {AbortSignal} signal
 */
export function createClock(table, signal) {
  const reminder = el("p.toast", { role: "timer", hidden: true });
  /** @type {number | null} */
  let shown = null;
  pin(reminder, signal);

  /**
   * @param {Api.View} view
   * @param {boolean} isHidden Something covers the table's own clock.
   */
  function draw(view, isHidden) {
    const seconds = view.deadline
      ? Math.min(secondsLeft(view), turnLength(view.options) || Infinity)
      : null;
    const isMine = seconds !== null && view.turn === view.seat && !hasResigned(view);
    reminder.hidden = !(isMine && isHidden && (view.hurried || seconds < REMINDED_SECONDS));
    if (seconds === shown) return;
    shown = seconds;
    table.setClock(seconds);
    reminder.textContent = `Your turn: ${seconds} s left`;
    if (isMine && seconds && seconds <= TICKING_SECONDS) playSound("tick");
  }
  return { draw };
}
