// What a day's field did at one position. The analysis and the viewer both show it.

import { el, plural } from "./dom.js";
import { isSameMove, moveName, moveToken } from "./moves.js";

const ORDINALS = new Intl.PluralRules("en-GB", { type: "ordinal" });
/** @type {Partial<Record<Intl.LDMLPluralRule, string>>} */
const ENDINGS = { one: "st", two: "nd", few: "rd" };

/** @param {number} rank */
export const ordinal = (rank) => `${rank}${ENDINGS[ORDINALS.select(rank)] ?? "th"}`;

/**
 * Only none is 0%, and only all is 100%.
 * @param {number} share
 */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}

/**
 * The attempt that shows a line, just before it made the move.
 * @param {Api.SplitLine} line
 */
export const linePath = ({ example }) =>
  `/replays/${example.match}?at=${example.at}&seat=0&tab=field`;

/**
 * Counts and no rate, which would invite a comparison that one deal cannot support.
 * @param {Api.SplitLine} line
 */
function outcome({ attempts, won, points }) {
  const scored = won ? `, for ${won > 1 ? "an average of " : ""}${plural(points, "point")}` : "";
  return `${won} of ${attempts} won the round${scored}.`;
}

/**
 * `playedBy` labels the line of the split's `played`, such as "You".
 * @param {Api.MatchSplit | Api.DaySplit} split
 * @param {string} playedBy
 */
export function splitLines({ lines, attempts, played, par }, playedBy) {
  /** @param {Api.SplitLine} line */
  function row(line) {
    const { rank, name } = line.example;
    const words = el(
      "span.grow",
      null,
      el("strong", null, moveName(line.move)),
      isSameMove(played, line.move) && [" ", el("span.chip.chip-gold", null, playedBy)],
      isSameMove(par, line.move) && [" ", el("span.chip", null, "Expert bot")],
      el("span.share-bar", { "--share": line.share }),
    );
    const details = el(
      "span.split-details",
      null,
      el("small", null, outcome(line)),
      el(
        "small.split-example",
        null,
        "Watch ",
        el("bdi", null, name ?? "an attempt"),
        rank === 1 ? ", the day’s winner" : `, who came ${ordinal(rank)}`,
      ),
    );
    const share = el(
      "span.split-share",
      null,
      percent(line.share),
      el("small", null, ` ${line.attempts} of ${attempts}`),
    );
    const link = el(
      "a.split-line",
      { href: linePath(line) },
      moveToken(line.move),
      words,
      share,
      details,
    );
    return el("li", null, link);
  }
  /**
   * @param {Api.LegalMove | null} move
   * @param {string} who
   */
  const alone = (move, who) =>
    move &&
    !lines.some((line) => isSameMove(move, line.move)) &&
    el("p.muted.small", null, `${who}: ${moveName(move)}, which no ranked player chose.`);
  return [
    el("ol.split-lines", null, lines.map(row)),
    alone(played, playedBy),
    alone(par, "The Expert bot"),
  ];
}
