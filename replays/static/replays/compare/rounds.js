// Lines up two matches on the same deals, round by round and move by move.

/**
 * * @import { Reel } from "../reel.js"
 * @typedef {{ seq: number, end: number, command: Api.StoredCommand }} Move
 * @typedef {ReturnType<typeof roundsOf>[number]} Side
 * @typedef {ReturnType<typeof pairRounds>[number]} Round
 * @param {Api.Event["data"]} data
 */

const isMove = ({ command }) =>
  ["play", "draw", "pass", "call", "challenge"].includes(command.type);
/** @param {Api.StoredCommand} command */
const spelling = ({ seat, type, card, colour, target, call }) =>
  [seat, type, card, colour, target, call].join();

/**
 * A reel's rounds, each with its moves. `start` and each move's `end` are positions to show.
 * @param {Reel} reel
 */
function roundsOf(reel) {
  const rounds = reel.deals.map((dealt, index) => {
    const [, last] = reel.roundAt(dealt);
    const result = reel.view(last).last_round;
    const { first } = /** @type {Api.DataOf<"round_dealt">} */ (reel.event(dealt).data);
    /** @type {Move[]} */
    const moves = [];
    return {
      first,
      start: reel.stops.round[index],
      last,
      moves,
      result: result?.round === index + 1 ? result : null,
    };
  });
  for (const seq of reel.commands) {
    const { data } = reel.event(seq);
    const round = isMove(data) && rounds[reel.view(seq).round - 1];
    if (round)
      round.moves.push({
        seq,
        end: Math.min(reel.commandAt(seq)[1], round.last),
        command: data.command,
      });
  }
  return rounds;
}

/**
 * The index of the first move that is not the same in both rounds, or null if all are.
 * @param {Side[]} sides
 */
function parting([a, b]) {
  if (!a || !b) return null;
  const index = a.moves.findIndex(
    (move, at) => !b.moves[at] || spelling(move.command) !== spelling(b.moves[at].command),
  );
  if (index >= 0) return index;
  return b.moves.length > a.moves.length ? a.moves.length : null;
}

/**
 * For each round that either reel reached: its two `sides`, its `length` in moves, and `partsAt`.
 * @param {Reel[]} reels
 */
export function pairRounds(reels) {
  const both = reels.map(roundsOf);
  return Array.from({ length: Math.max(...both.map(({ length }) => length)) }, (_, index) => {
    const sides = both.map((rounds) => rounds[index] ?? null);
    const length = Math.max(...sides.map((side) => side?.moves.length ?? 0));
    return { number: index + 1, sides, length, partsAt: parting(sides) };
  });
}

/**
 * The position in one side of a round once `count` of its moves have been made.
 * @param {Side} side
 * @param {number} count
 */
export const positionAfter = (side, count) =>
  side.moves[Math.min(count, side.moves.length) - 1]?.end ?? side.start;
