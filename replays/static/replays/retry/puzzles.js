// The decisions to retry: a seat's mistakes in one match, or those on which a day's players split.

import { asAnyone } from "../../shared/client/player.js";
import { whenMade } from "../../shared/client/waiting.js";
import { mistakesIn, reviewOf } from "../judging.js";

/**
 * @typedef {object} Puzzle
 * @property {string} match
 * @property {number} seat
 * @property {number} at
 * @property {Api.LegalMove | null} played The move that it had at the time, if it had one.
 * @property {Api.DaySplit} [split]
 */

const MOST_MISTAKES = 5;
const EVENTS_RECALLED = 150;

/** @type {Map<string, Promise<Api.Review>>} */
const reviews = new Map();

/** @param {{ match: string, seat: number }} puzzle */
function reviewFor({ match, seat }) {
  if (!reviews.has(match)) {
    const asked = reviewOf(match, seat);
    reviews.set(match, asked);
    asked.catch(() => reviews.delete(match));
  }
  return reviews.get(match);
}

/**
 * Undefined if the match is too long for its review to reach this far.
 * @param {Puzzle} puzzle
 */
export const decisionOf = async (puzzle) =>
  (await reviewFor(puzzle)).decisions.find(({ at }) => at === puzzle.at);

/**
 * The round up to the decision, as the seat saw it. Nothing later is fetched.
 * @param {Puzzle} puzzle
 * @param {boolean} own Whether the seat is called "you".
 */
export async function framesOf({ match, seat, at }, own) {
  const range = `from=${Math.max(1, at - EVENTS_RECALLED)}&to=${at}&voice=${own ? "you" : "names"}`;
  const path = /** @type {const} */ (`/matches/${match}/replay?seat=${seat}&${range}&words=true`);
  const { results } = /** @type {{ results: Api.Frame[] }} */ (await asAnyone("GET", path));
  return results.filter(({ view }) => view.round === results.at(-1).view.round);
}

/**
 * Nobody is asked to answer for what the timer or a stand-in did.
 * @param {Api.View} match
 * @param {number} seat
 * @returns {Promise<Puzzle[]>}
 */
export async function mistakesOf({ id: match, seats }, seat) {
  return mistakesIn(await reviewFor({ match, seat }))
    .filter(({ by }) => by === "player" || seats[seat].kind === "bot")
    .slice(0, MOST_MISTAKES)
    .map(({ at, played }) => ({ match, seat, at, played }));
}

/**
 * Each is shown in the reader's own attempt, or else in the best-placed one that met it. Most then
 * share one match's review, which is slow to make.
 * @param {string} day
 * @returns {Promise<Puzzle[]>}
 */
export async function splitsOf(day) {
  const { splits, me } = await whenMade(() => asAnyone("GET", `/daily/${day}/analysis`));
  const own = me && (await whenMade(() => asAnyone("GET", `/matches/${me.match}/splits`)));
  return splits.map((split) => {
    const examples = split.lines.map(({ example }) => example);
    const [best] = examples.sort((one, other) => one.rank - other.rank);
    const met = own?.splits.find(({ position }) => position === split.position);
    const { match, at } = met ? { match: me.match, at: met.at } : best;
    return { match, seat: 0, at, played: split.played, split };
  });
}
