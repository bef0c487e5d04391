// An entry of `legal`, in words and as a small picture.

import { cardFace, cardName, colourShape } from "./cards.js";
import { el } from "./dom.js";
import { icon } from "./icons.js";
import { seatName } from "./sentences.js";
import { colourName } from "./theme.js";

/** @type {Partial<Record<string, import("./icons.js").IconName>>} */
const PICTURES = { draw: "cards", challenge: "bolt" };

/**
 * @param {Api.LegalMove} move
 * @param {Api.SeatView[]} [seats]
 */
export function moveName({ type, card, colour, target }, seats = []) {
  if (!card) return type[0].toUpperCase() + type.slice(1);
  const naming = colour ? `, naming ${colourName(colour)}` : "";
  return (
    cardName(card) +
    naming +
    (target === undefined ? "" : `, swapping with ${seatName(seats, target)}`)
  );
}

/**
 * To go beside words that already say what it shows. A wild carries the colour that it named.
 * @param {{ type: string, card?: Api.Card, colour?: Api.Colour }} move
 */
export const moveToken = ({ type, card, colour }) =>
  el(
    "span.token",
    { "aria-hidden": true },
    card ? cardFace(card, { mini: true }) : icon(PICTURES[type] ?? "next"),
    colour && colourShape(colour),
  );

/**
 * The top card, with the colour in play if the card itself does not show it.
 * @param {Api.Card} top
 * @param {Api.Colour} colour
 */
export const topCard = (top, colour) =>
  el(
    ".top-card",
    null,
    cardFace(top, { mini: true }),
    top.startsWith("wild") && el("span.small", null, colourShape(colour), " ", colourName(colour)),
  );

/**
 * @param {Api.LegalMove | null} one
 * @param {Api.LegalMove} other
 */
export const isSameMove = (one, other) =>
  one?.type === other.type && one.card === other.card && one.colour === other.colour;
