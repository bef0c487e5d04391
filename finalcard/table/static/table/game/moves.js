// Turns taps into commands. What is allowed comes from the view's `legal`; anything else is sent
// too, so that the service can say which rule it breaks.

import { shake } from "../../shared/render/motion.js";
import { clearToast, complainOfMove } from "../../shared/ui/notices.js";
import { pickAmong } from "./pickers.js";
import { playSound } from "./sounds.js";

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 24;

export const offers = (view, type) => view.legal.some((move) => move.type === type);

/** Whether the next play could be the second-last card, so that the call can go with it. */
export const mayArm = (view) => view.seat !== null && view.seats[view.seat].cards === 2;

/**
 * The second tap of a double tap is dropped. By then the first may have been answered, and another
 * card, a colour or the next player's Ready could be under the finger.
 */
export function dropDoubleTaps(signal) {
  let last = { timeStamp: -Infinity };
  function check(event) {
    const isKey = event.detail === 0;
    const distance = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
    if (
      !isKey &&
      event.timeStamp - last.timeStamp < DOUBLE_TAP_MS &&
      distance < DOUBLE_TAP_PIXELS
    ) {
      event.stopPropagation();
      event.preventDefault();
    } else if (
      !isKey &&
      event.target.closest(".table button, .controls button, .dialog-picker button")
    ) {
      last = event;
    }
  }
  const dropHeldKey = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
  document.addEventListener("click", check, { capture: true, signal });
  document.addEventListener("keydown", dropHeldKey, { capture: true, signal });
}

/** `shown()` is the view on screen. `onChange` is called when `armed` or `busy` changes. */
export function createMoves(session, shown, onChange) {
  let sending = null;
  let calling = false;
  let armed = false;
  let picker = null;

  async function send(move, seen, source) {
    clearToast();
    try {
      await session.send(move, seen);
    } catch (error) {
      playSound("refused");
      shake(source);
      complainOfMove(error);
    }
  }

  function make(move, source, seen = shown()) {
    if (sending || seen.seat === null) return;
    const withCall = armed && move.type === "play" ? { ...move, call: true } : move;
    sending = send(withCall, seen, source).finally(() => {
      sending = null;
      onChange();
    });
    onChange();
  }

  function play(card, source) {
    const seen = shown();
    const plays = seen.legal.filter((move) => move.card === card);
    if (sending) return;
    if (plays.length > 1) {
      picker = {
        dialog: pickAmong(plays, seen, (move) => make(move, source, seen)),
        turnId: seen.turn_id,
      };
    } else {
      make(plays[0] ?? { type: "play", card, colour: seen.colour }, source);
    }
  }

  async function call(seat = shown().seat) {
    if (calling || seat === null) return;
    calling = true;
    onChange();
    await sending; // a call made while the card is in the air follows it
    if (seat === session.view.seat && !offers(session.view, "call") && mayArm(session.view)) {
      armed = !armed;
    } else {
      await send({ type: "call", seat }, session.view);
    }
    calling = false;
    onChange();
  }

  /** Drops whatever the new view has made pointless. */
  function settle(view) {
    if (!mayArm(view)) armed = false;
    if (picker && picker.turnId !== view.turn_id) picker.dialog.close();
  }

  return { make, play, call, settle, state: () => ({ armed, busy: sending !== null || calling }) };
}
