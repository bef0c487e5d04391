// Accounts ranked by wins or points, for all time or this week.

import { asAnyone } from "../../shared/client/player.js";
import { el, plural } from "../../shared/render/dom.js";
import { segments, toggle } from "../../shared/ui/forms.js";
import { filtered, page, pagedRows, panel } from "../../shared/ui/page.js";
import { rulesets } from "./options.js";
import { ownLine, rankedRow } from "./people.js";

/**
 * @import { Visit } from "../../shared/ui/router.js"
 * @typedef {{ by: "wins" | "points", period: string, ruleset: string, programs: string }} Query
 */

/** @type {[Query["by"], string][]} */
const RANKINGS = [
  ["wins", "Wins"],
  ["points", "Points"],
];

/** @type {Api.Get} */
const load = (path) => asAnyone("GET", path);

/** @param {Query} query */
function nobodyUnder({ period, ruleset, programs }) {
  const who = programs === "true" ? "No program" : "Nobody with an account";
  const where = [ruleset !== "all" && "in this rule set", period === "week" ? "this week" : "yet"];
  return `${who} has been ranked ${where.filter(Boolean).join(" ")}.`;
}

/** @param {Query} query */
async function ranking(query) {
  const board = await load(`/leaderboard?${new URLSearchParams({ ...query, limit: "20" })}`);
  /** @param {Api.Leader} line */
  function row(line) {
    const other = query.by === "wins" ? plural(line.points, "point") : plural(line.wins, "win");
    const figure = el(
      "span.figure",
      null,
      line[query.by],
      el("small", null, query.by === "wins" && line.wins === 1 ? "win" : query.by),
    );
    return rankedRow(line, board.me, `${line.played} played · ${other}`, figure);
  }
  return [ownLine(board, row), pagedRows(board, load, row, nobodyUnder(query))];
}

/** @param {Visit} visit */
export async function leaderboardScreen({ show }) {
  /** @type {Query} */
  const query = { by: "wins", period: "all", ruleset: "all", programs: "false" };
  const [all, list] = await Promise.all([rulesets(), filtered(query, ranking)]);
  /** @type {[string, string][]} */
  const presets = Object.values(all).map(({ name, title }) => [name, title]);
  const filters = panel(
    null,
    el(
      ".filter-pair",
      null,
      segments("Rank by", RANKINGS, query.by, (by) => list.change({ by })),
      segments(
        "Period",
        [
          ["all", "All time"],
          ["week", "This week"],
        ],
        query.period,
        (period) => list.change({ period }),
      ),
    ),
    segments("Rule set", [["all", "All"], ...presets], query.ruleset, (ruleset) =>
      list.change({ ruleset }),
    ),
    el(
      ".switches",
      null,
      toggle("Programs", "They are ranked apart from people.", false, (isOn) =>
        list.change({ programs: String(isOn) }),
      ),
    ),
  );
  const earned =
    "A match counts for you if you made at least three quarters of your moves yourself, not a stand-in or the timer.";
  show(page("Leaderboard", [filters, panel(null, list.root), el("p.muted.small", null, earned)]));
}
