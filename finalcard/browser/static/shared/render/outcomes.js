// How a match ended, in words. Every screen asks here, and it reads only `ending` and each seat's
// `outcome`, which are what the record says.

import { listed, plural, sentences } from "./dom.js";
import { seatName } from "./sentences.js";

/**
 * A view, an entry of a history, or one of a room's matches.
 * @typedef {Api.RoomMatch["seats"][number]} Seat
 * @typedef {{ ending: Api.View["ending"], seats: Seat[] }} Match
 */

export const OUTCOME_NAMES = { win: "Won", loss: "Lost", draw: "Draw" };
export const GIVING_UP_NAMES = { resigned: "Resigned", timeouts: "Timed out", erased: "Gone" };
const GIVING_UP = {
  resigned: "resigned",
  timeouts: "missed too many turns, and forfeited the seat",
  erased: "left for good",
};
/** A match that was played out needs no word. @type {Record<string, string>} */
export const ENDING_NAMES = {
  forfeit: "By forfeit",
  resigned: "Ended early",
  idle: "Abandoned",
  event_limit: "Abandoned",
  voided: "Voided",
};
/** @type {Record<string, string>} */
const WHY_NOBODY_WON = {
  won: "A stand-in went out in a seat that had resigned.",
  resigned: "Nobody was left to play it.",
  idle: "Nobody had moved for too long.",
  event_limit: "Its log reached the limit.",
};

/**
 * @param {Match} match
 * @param {(seat: Seat) => unknown} test
 */
const seatsThat = ({ seats }, test) => [...seats.keys()].filter((seat) => test(seats[seat]));

/** @param {Match} match */
const winnersOf = (match) => seatsThat(match, ({ outcome }) => outcome === "win");

/**
 * A word or two for a list, beside that seat's outcome.
 * @param {Match} match
 * @param {number} seat
 */
export const endingName = ({ ending, seats }, seat) =>
  (ending !== "voided" && GIVING_UP_NAMES[seats[seat].gave_up]) || ENDING_NAMES[ending];

/** @param {Seat} seat */
export const standInShare = ({ moves, stand_in_moves: theirs }) =>
  theirs > 0 && `${theirs} of ${plural(moves, "move")} by a stand-in`;

/**
 * "Ada: 3 of 47 moves by a stand-in", for each seat in which one played.
 * @param {Match} match
 */
export const standInShares = (match) =>
  seatsThat(match, standInShare).map(
    (seat) => `${seatName(match.seats, seat)}: ${standInShare(match.seats[seat])}`,
  );

/**
 * A sentence for each seat but `me` that has been given up.
 * @param {Match} match
 * @param {number | null} me
 */
export const whoGaveUp = (match, me) =>
  seatsThat(match, ({ gave_up: why }) => why)
    .filter((seat) => seat !== me)
    .map((seat) => `${seatName(match.seats, seat)} ${GIVING_UP[match.seats[seat].gave_up]}.`)
    .join(" ");

/**
 * The result in a line. The seat `me` is called "you".
 * @param {Match} match
 * @param {number | null} [me]
 */
export function headline(match, me = null) {
  const { ending, seats } = match;
  const [winners, own] = [winnersOf(match), seats[me]];
  const how = ending === "forfeit" ? "by forfeit" : "the match";
  if (ending === "voided") return "Match voided";
  if (own?.outcome === "win") return `${winners.length > 1 ? "Your team wins" : "You win"} ${how}!`;
  if (own?.gave_up && own.outcome === "draw") return "You left with a draw";
  if (own?.gave_up)
    return own.gave_up === "timeouts" ? "You missed too many turns" : "You resigned";
  if (!winners.length) return ending === "won" ? "Nobody wins the match" : "Match abandoned";
  const names = listed(winners.map((seat) => seatName(seats, seat)));
  return `${names} ${winners.length > 1 ? "win" : "wins"} ${how}`;
}

/**
 * What the headline leaves out: why it ended so, and what that is for the seat `me`.
 * @param {Api.View} view
 * @param {number | null} [me]
 */
export function explanation(view, me = null) {
  const { ending, seats, round } = view;
  if (ending === "voided") return "An admin voided it, so it is a draw for all.";
  const [[first], own] = [winnersOf(view), seats[me]];
  const isPlayedOut = ending === "won" && first !== undefined;
  const isPlain = own?.outcome === "win" || (isPlayedOut && !own?.gave_up);
  return sentences(
    own?.gave_up && first !== undefined && `${headline(view)}.`,
    isPlayedOut && `${plural(seats[first].score, "point")} in ${plural(round, "round")}.`,
    whoGaveUp(view, me),
    first === undefined && WHY_NOBODY_WON[ending],
    own && !isPlain && `It is a ${own.outcome} for you.`,
  );
}

/**
 * Of a running match whose last round was won with enough points to end it.
 * @param {Api.View} view
 */
export function whyPlayGoesOn({ status, last_round: round, options, seats, rules_version: rules }) {
  const isEnough = round && round.scores[round.winner] >= options.target_score;
  const isBarred = isEnough && rules > 1 && round.winners.every((seat) => seats[seat].resigned);
  return status === "playing" && isBarred
    ? "A seat that was given up cannot win the match, so play goes on."
    : "";
}
