// The buttons under the hand, their keys, and the line that says what to do now.

import { el, fill } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { seatName } from "../../shared/render/sentences.js";
import { whenWas } from "../../shared/ui/page.js";
import { setOff } from "../../shared/ui/taps.js";
import { mayArm, offers } from "./moves.js";
import { hasResigned } from "./session.js";
import { keepSqueezed, squeeze } from "./squeeze.js";

/**
 * @import { Table } from "../../shared/render/table.js"
 * @import { Moves } from "./moves.js"
 */

const MOVERS = /** @type {const} */ (["draw", "pass", "challenge"]);

/** @param {string[]} words */
const either = (words) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(words);

/** @param {Api.View} view */
const isPaused = ({ seats }) =>
  seats.some(({ away }) => away) && seats.every(({ kind, away }) => kind === "bot" || away);

/**
 * @param {Api.View} view
 * @param {boolean} armed
 */
function prompt(view, armed) {
  if (view.status !== "playing") return "The match has ended.";
  if (view.turn === null) return "The round is over.";
  if (offers(view, "call")) return "One card left: call Final Card!";
  const { kind, away } = view.seats[view.turn];
  const isSlow = view.options.turn_hours > 0 && view.deadline && kind === "human" && !away;
  const until = isSlow && `until ${whenWas(view.deadline)}.`;
  const waiting = isPaused(view)
    ? "The match has paused."
    : `${seatName(view.seats, view.turn)} ${until ? `has ${until}` : "is playing…"}`;
  if (hasResigned(view)) return "You have given up, and are watching.";
  if (view.my_seats.length === 0) return `You are watching. ${waiting}`;
  if (view.turn !== view.seat)
    return offers(view, "play") ? "Jump in! Tap your glowing card." : waiting;
  // A phone has one line for this, so the deadline takes the place of only the plainest advice.
  if (until && view.phase === "play" && !armed) return `Your turn, ${until}`;
  const plays = {
    play: "play a glowing card",
    drawn: "play the card you drew",
    penalty: "stack a card",
  };
  const choices = [
    offers(view, "play") && plays[view.phase],
    offers(view, "challenge") && "challenge",
    offers(view, "draw") && (view.debt ? `draw ${view.debt}` : "draw"),
    offers(view, "pass") && "pass",
  ];
  return `Your turn: ${either(choices.filter(Boolean))}.${armed ? " Your call goes with it." : ""}`;
}

/**
 * @param {Moves} moves
 * @param {Table} table
 * @param {AbortSignal} signal
 */
export function createControls(moves, table, signal) {
  /**
   * @param {string} classes
   * @param {string} key
   * @param {(event: Dom.Heard<MouseEvent>) => void} onclick
   */
  const control = (classes, key, onclick) =>
    el(`button.btn${classes}`, { type: "button", "aria-keyshortcuts": key, onclick });
  /**
   * @param {Exclude<Api.MoveType, "play">} type
   * @param {string} key
   */
  const mover = (type, key) =>
    control(".control", key, ({ currentTarget }) => moves.make({ type }, currentTarget));
  const buttons = {
    draw: mover("draw", "D"),
    pass: mover("pass", "P"),
    challenge: mover("challenge", "C"),
  };
  const call = control(".call", "F", () => moves.call());
  const words = el("p.prompt", { role: "status" });
  const row = el(".control-row", null, buttons.draw, call, buttons.pass, buttons.challenge);
  const root = el(".controls", null, words, row);
  fill(buttons.pass, "Pass");
  fill(buttons.challenge, "Challenge");
  fill(call, icon("check"), "Final Card!");

  /** @param {Dom.Heard<KeyboardEvent>} event */
  function pressKey(event) {
    const typing = event.target.closest("input, textarea, dialog");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || row.hidden)
      return;
    const inHand = table.hand.contains(event.target);
    if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
      if (!inHand)
        (table.hand.querySelector("button.fits") ?? table.hand.querySelector("button"))?.focus();
    } else if (/^[a-z]$/i.test(event.key)) {
      row.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]:not([hidden])`)?.click();
    }
  }
  document.addEventListener("keydown", pressKey, { signal });
  keepSqueezed(table, signal);

  /** @param {Api.View} view */
  function draw(view) {
    const { armed, busy } = moves.state();
    const text = prompt(view, armed);
    if (words.textContent !== text) words.textContent = text;
    words.classList.toggle("is-mine", view.legal.length > 0);
    row.hidden = view.seat === null || view.status !== "playing" || hasResigned(view);
    row.ariaBusy = String(busy);
    for (const type of MOVERS) {
      const button = buttons[type];
      setOff(button, !offers(view, type));
      button.classList.toggle("is-offered", offers(view, type));
      button.classList.toggle("btn-gold", offers(view, type) && !offers(view, "play"));
    }
    buttons.draw.textContent = view.debt && offers(view, "draw") ? `Draw ${view.debt}` : "Draw";
    buttons.challenge.hidden = !offers(view, "challenge");
    buttons.pass.hidden = offers(view, "challenge");
    call.hidden = view.options.call === "automatic";
    call.ariaDisabled = String(!offers(view, "call") && !mayArm(view));
    call.ariaPressed = String(armed);
    call.classList.toggle("is-due", offers(view, "call"));
    squeeze(table.root);
  }

  return { root, draw };
}
