// The names of seats, rule sets and levels, and an event's sentence. All are text, never markup.

import { inTheme } from "./theme.js";

/** @typedef {(string | { name: string, resigned?: boolean })[]} Seats */

const RULESET_NAMES = { final_card: "Final Card", ono: "ONO", scuffed: "Scuffed" };
export const LEVEL_NAMES = { casual: "Easy", smart: "Medium", master: "Hard", expert: "Expert" };

/** @param {Api.RulesetName} ruleset */
export const rulesetName = (ruleset) => RULESET_NAMES[ruleset] ?? ruleset;
/** @param {number} direction */
export const directionName = (direction) => (direction === -1 ? "anticlockwise" : "clockwise");

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/**
 * @param {Seats} seats
 * @param {number} seat
 */
function person(seats, seat) {
  const entry = seats[seat];
  return typeof entry === "string" ? { name: entry } : entry;
}

/**
 * A seat's name, isolated if it could reorder the sentence around it.
 * @param {Seats} seats
 * @param {number} seat
 */
export function seatName(seats, seat) {
  const name = person(seats, seat)?.name || `Seat ${seat}`;
  return RIGHT_TO_LEFT.test(name) ? `\u2068${name}\u2069` : name;
}

/**
 * Who has gone out in a seat. Someone who has given up wins nothing.
 * @param {Seats} seats
 * @param {number} seat
 */
export const winnerName = (seats, seat) =>
  person(seats, seat)?.resigned ? `${seatName(seats, seat)}’s stand-in` : seatName(seats, seat);

/**
 * The service's sentence for an event that was asked for with `words=true`.
 * @param {Api.Event} event
 */
export const tell = ({ text }) => inTheme(text);
