// Turns taps into commands. What is allowed comes from the view's `legal`; anything else is sent
// too, so that the service can say which rule it breaks.

import { shake } from "../../shared/render/motion.js";
import { clearToast, complainOfMove, toast } from "../../shared/ui/notices.js";
import { pickAmong } from "../../shared/ui/pickers.js";
import { holdAnew } from "../../shared/ui/taps.js";
import { playSound } from "./sounds.js";
import { guardTyping } from "./typing.js";

/**
 * @import { Session } from "./session.js"
 * @typedef {ReturnType<typeof createMoves>} Moves
 */

/**
 * @param {Api.View} view
 * @param {Api.MoveType} type
 */
export const offers = (view, type) => view.legal.some((move) => move.type === type);

/**
 * Whether the next play could be the second-last card, so that the call can go with it.
 * @param {Api.View} view
 */
export const mayArm = (view) => view.seat !== null && view.seats[view.seat].cards === 2;

/**
 * @param {Api.View} view
 * @param {Api.Card} card
 */
const playsOf = (view, card) => view.legal.filter((move) => move.card === card);

/**
 * `shown()` is the view on screen. `onChange` is called when `state()` changes.
 * @param {Session} session
 * @param {() => Api.View} shown
 * @param {() => void} onChange
 * @param {AbortSignal} signal
 */
export function createMoves(session, shown, onChange, signal) {
  guardTyping(signal);
  /** @type {Promise<void> | null} */
  let sending = null;
  let calling = false;
  let armed = false;
  /** @type {(ReturnType<typeof pickAmong> & { card: Api.Card, seen: Api.View }) | null} */
  let picker = null;
  /** @type {string | null} */
  let handShown = null;

  /**
   * @param {Api.Command} move
   * @param {Api.View} seen
   * @param {HTMLElement} [source]
   */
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

  /**
   * @param {Api.LegalMove} move
   * @param {HTMLElement} source
   */
  function make(move, source) {
    const seen = shown();
    if (sending || seen.seat === null) return;
    const withCall = armed && move.type === "play" ? { ...move, call: true } : move;
    sending = send(withCall, seen, source).finally(() => {
      sending = null;
      onChange();
    });
    onChange();
  }

  /**
   * @param {Api.Card} card
   * @param {HTMLElement} source
   */
  function play(card, source) {
    const seen = shown();
    const plays = playsOf(seen, card);
    if (sending) return;
    if (plays.length > 1) {
      picker = { ...pickAmong(plays, seen, (move) => make(move, source)), card, seen };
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

  /**
   * A choice belongs to its turn, but a jump-in stands for as long as its twin is on top.
   * @param {Api.View} view
   */
  function settlePicker(view) {
    const { card, seen, dialog, draw } = picker;
    const isJumpIn = seen.turn !== seen.seat;
    const stands = isJumpIn ? view.top === seen.top : view.turn_id === seen.turn_id;
    if (stands && playsOf(view, card).length > 1) return draw(view);
    dialog.close();
    if (view.seat === null) return;
    const words = isJumpIn ? "Too late to jump in: play" : "Play";
    toast(`${words} moved on before you chose.`, "clock");
  }

  /**
   * Drops whatever the new view has made pointless.
   * @param {Api.View} view
   */
  function settle(view) {
    if (!mayArm(view)) armed = false;
    if (picker?.dialog.open) settlePicker(view);
    // A deal, a swap, a penalty or the timer has put other cards where the player was aiming.
    const hand = String(view.seats[view.seat]?.hand);
    if (hand !== handShown && !sending) holdAnew(".table button, .control");
    handShown = hand;
  }

  const state = () => ({ armed, busy: sending !== null || calling });
  return { make, play, call, settle, state };
}
