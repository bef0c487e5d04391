// Choosing one of a view's legal moves, for a what-if or a retry. Nothing is played for real.

import { el } from "../shared/render/dom.js";
import { seatName } from "../shared/render/sentences.js";
import { toast } from "../shared/ui/notices.js";
import { pickAmong } from "../shared/ui/pickers.js";

/** @typedef {(move: Api.LegalMove) => void} OnMove */

/**
 * @param {Api.View} view
 * @param {Api.Card | null} card Null stands for the draw pile.
 * @param {OnMove} onMove
 */
export function chooseCard(view, card, onMove) {
  const moves = view.legal.filter((move) => (card ? move.card === card : move.type === "draw"));
  if (moves.length > 1) pickAmong(moves, view, onMove);
  else if (moves.length) onMove(moves[0]);
  else if (view.turn === null) toast("The round is over here.", "help");
  else if (view.turn !== view.seat)
    toast(`It is ${seatName(view.seats, view.turn)}’s turn here.`, "help");
  else toast(card ? "That card cannot be played here." : "No card can be drawn here.", "help");
}

/**
 * A button for each legal move that plays no card. The call goes with its play.
 * @param {Api.View} view
 * @param {OnMove} onMove
 */
export function moveButtons({ legal, debt }, onMove) {
  /** @type {Partial<Record<Api.LegalMove["type"], string>>} */
  const names = { draw: debt ? `Draw ${debt}` : "Draw", pass: "Pass", challenge: "Challenge" };
  return legal
    .filter(({ type }) => type in names)
    .map((move) =>
      el("button.btn.btn-small", { type: "button", onclick: () => onMove(move) }, names[move.type]),
    );
}

/** @param {Api.View} view */
export function howToChoose({ legal }) {
  if (!legal.some(({ card }) => card)) return "No card can be played.";
  const hasButtons = legal.some(({ card, type }) => !card && type !== "call");
  return hasButtons ? "Tap a glowing card, or a button." : "Tap a glowing card.";
}

/** @param {Api.LegalMove} move */
const spelt = ({ type, card, colour, target }) =>
  [card ?? type, colour ?? target].filter((part) => part !== undefined).join(".");

/**
 * As an address has them, such as "gold-5_draw_wild.ocean".
 * @param {Api.LegalMove[]} moves
 */
export const spellMoves = (moves) => moves.map(spelt).join("_");

/**
 * The service judges what this reads. A link that came through a chat may have gained a bracket.
 * @param {string} text
 */
export function readMoves(text) {
  return (text.match(/[a-z0-9-]+(\.[a-z0-9]+)?/g) ?? []).map((each) => {
    const [what, how] = each.split(".");
    const choice = how && (/^\d$/.test(how) ? { target: Number(how) } : { colour: how });
    const isCard = !["draw", "pass", "challenge"].includes(what);
    return /** @type {Api.LegalMove} */ (
      isCard ? { type: "play", card: what, ...choice } : { type: what }
    );
  });
}

/**
 * @param {Api.LegalMove} one
 * @param {Api.LegalMove} other
 */
export const isSameChoice = (one, other) => spelt(one) === spelt(other);
