// Ratings in words and as a chart.

import { asAnyone } from "../../shared/client/player.js";
import { el, plural, svg } from "../../shared/render/dom.js";
import { whenWas } from "../../shared/ui/page.js";

const [WIDTH, HEIGHT] = [300, 90];
const POINTS_DRAWN = 200; // the longest page

/** @type {Record<string, string>} */
export const POOL_NAMES = { duel: "Duel", four: "Table of four" };

/** @param {string} pool */
export const poolName = (pool) => POOL_NAMES[pool] ?? pool;

/** @param {number} change */
export const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(change)}`;

/** @param {Api.RatingChange | null} rated */
export const ratingAfter = (rated) => rated && `Rating ${rated.rating} (${signed(rated.change)})`;

/**
 * @param {Api.OwnRatingChange | null} rated
 * @param {Api.HistoryEntry["outcome"]} outcome
 */
export const whyALoss = (rated, outcome) =>
  rated?.gave_up && outcome !== "loss" && "Rated as a loss, since a stand-in played for you";

/**
 * @param {string} pool
 * @param {Api.Rating} rated
 */
export function ratingRow(pool, { rating, margin, played, provisional }) {
  return el(
    ".row",
    null,
    el(
      ".grow",
      null,
      el("strong", null, poolName(pool)),
      provisional && [" ", el("span.chip", null, "Provisional")],
      el("p.muted.small", null, plural(played, "rated match", "rated matches")),
    ),
    el("span.figure", null, rating, el("small.muted", null, ` ± ${margin}`)),
  );
}

/**
 * The rating after each match, inside its margin.
 * @param {string} player
 * @param {string} pool
 */
export async function ratingChart(player, pool) {
  /** @type {Api.Get} */
  const load = (path) => asAnyone("GET", path);
  const { results } = await load(`/players/${player}/ratings?pool=${pool}&limit=${POINTS_DRAWN}`);
  if (!results.length) return null;
  const [first, last] = [results.at(-1), results[0]];
  const points = [{ ...first, rating: first.rating - first.change }, ...[...results].reverse()];
  const top = Math.max(...points.map(({ rating, margin }) => rating + margin));
  const bottom = Math.min(...points.map(({ rating, margin }) => rating - margin));
  /** @param {number} margins */
  const line = (margins) =>
    points.map(({ rating, margin }, place) => [
      (WIDTH * place) / (points.length - 1),
      (HEIGHT * (top - rating - margins * margin)) / (top - bottom),
    ]);
  const over = plural(results.length, "match", "matches");
  const words = `From ${points[0].rating} to ${last.rating} over ${over}`;
  return el(
    "figure.rating-chart",
    null,
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": true },
      svg("polygon", { points: [...line(1), ...line(-1).reverse()].join(" ") }),
      svg("polyline", { points: line(0).join(" ") }),
    ),
    el("figcaption.muted.small", null, `${words}, since ${whenWas(first.ended_at)}.`),
  );
}
