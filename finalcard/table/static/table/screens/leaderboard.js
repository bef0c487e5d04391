// Accounts ranked by wins or points, for all time or this week, or by their rating in a pool.

import { asAnyone } from "../../shared/client/player.js";
import { el, plural } from "../../shared/render/dom.js";
import { segments, toggle } from "../../shared/ui/forms.js";
import { filtered, page, pagedRows, panel } from "../../shared/ui/page.js";
import { POOL_NAMES } from "../players/ratings.js";
import { rulesets } from "./options.js";
import { ownLine, rankedRow } from "./people.js";

/**
 * @import { Visit } from "../../shared/ui/router.js"
 * @typedef {{ by: "wins" | "points" | "rating", period: string, ruleset: string, pool: string, programs: string }} Query
 */

/** @type {[Query["by"], string][]} */
const RANKINGS = [
  ["wins", "Wins"],
  ["points", "Points"],
  ["rating", "Rating"],
];

/** @type {Api.Get} */
const load = (path) => asAnyone("GET", path);

/** @param {Partial<Query>} query */
function nobodyUnder({ period, ruleset = "all", programs }) {
  const who = programs === "true" ? "No program" : "Nobody with an account";
  const where = [ruleset !== "all" && "in this rule set", period === "week" ? "this week" : "yet"];
  return `${who} has been ranked ${where.filter(Boolean).join(" ")}.`;
}

const EARNED =
  "A match counts for you if you made at least three quarters of your moves yourself, not a stand-in or the timer.";
const RATED =
  "Matches against strangers are rated. An account is ranked once its margin is small, which takes some dozens of matches against many rivals.";

/**
 * @param {Api.Leader} line
 * @param {Query["by"]} by
 * @returns {[string, Dom.Child]} What else the line says, and what goes under its figure.
 */
function wordsOf({ wins, points, margin }, by) {
  if (by === "rating") return [plural(wins, "win"), `± ${margin}`];
  if (by === "points") return [plural(wins, "win"), points === 1 ? "point" : by];
  return [plural(points, "point"), wins === 1 ? "win" : by];
}

/** @param {Query} query */
async function ranking({ by, period, ruleset, pool, programs }) {
  const narrowed = by === "rating" ? { pool } : { period, ruleset };
  const asked = new URLSearchParams({ by, ...narrowed, programs, limit: "20" });
  const board = await load(`/leaderboard?${asked}`);
  /** @param {Api.Leader} line */
  function row(line) {
    const [other, unit] = wordsOf(line, by);
    const figure = el("span.figure", null, line[by], el("small", null, unit));
    return rankedRow(line, board.me, `${line.played} played · ${other}`, figure);
  }
  const nobody = nobodyUnder({ programs, ...narrowed });
  return [
    panel(null, ownLine(board, row), pagedRows(board, load, row, nobody)),
    el("p.muted.small", null, "Only accounts are ranked. ", by === "rating" ? RATED : EARNED),
  ];
}

/** @param {Visit} visit */
export async function leaderboardScreen({ show }) {
  const [firstPool] = Object.keys(POOL_NAMES);
  /** @type {Query} */
  const query = { by: "wins", period: "all", ruleset: "all", pool: firstPool, programs: "false" };
  const [all, list] = await Promise.all([rulesets(), filtered(query, ranking)]);
  /** @type {[string, string][]} */
  const presets = Object.values(all).map(({ name, title }) => [name, title]);
  const periods = segments(
    "Period",
    [
      ["all", "All time"],
      ["week", "This week"],
    ],
    query.period,
    (period) => list.change({ period }),
  );
  const rules = segments("Rule set", [["all", "All"], ...presets], query.ruleset, (ruleset) =>
    list.change({ ruleset }),
  );
  const pools = segments("Pool", Object.entries(POOL_NAMES), query.pool, (pool) =>
    list.change({ pool }),
  );
  pools.hidden = true;

  /** @param {Query["by"]} by */
  function rankBy(by) {
    periods.hidden = rules.hidden = by === "rating";
    pools.hidden = by !== "rating";
    list.change({ by });
  }
  const filters = panel(
    null,
    segments("Rank by", RANKINGS, query.by, rankBy),
    periods,
    rules,
    pools,
    el(
      ".switches",
      null,
      toggle("Programs", "They are ranked apart from people.", false, (isOn) =>
        list.change({ programs: String(isOn) }),
      ),
    ),
  );
  show(page("Leaderboard", [filters, list.root]));
}
