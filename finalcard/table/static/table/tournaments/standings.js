// A tournament's standings, and the lists of matches behind them.

import { asAnyone } from "../../shared/client/player.js";
import { el, plural } from "../../shared/render/dom.js";
import { profileLink } from "../../shared/render/identity.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { iconButton } from "../../shared/ui/forms.js";
import { pagedRows } from "../../shared/ui/page.js";

const STATE_NAMES = {
  in: "",
  awaited: "Awaited",
  left: "Left",
  removed: "Removed",
  absent: "Dropped out",
  erased: "Left",
};
const RESULT_NAMES = { win: " (won)", loss: "", forfeit: " (forfeit)", uncounted: "" };

/** @param {number} share */
const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {Api.TournamentMatch} match */
function matchRow({ id, number, status, voided, annulled, seats }) {
  const names = seats.map(({ name, result }, seat) => [
    seat > 0 && ", ",
    el("bdi", null, name),
    RESULT_NAMES[result],
  ]);
  const note = voided ? "Voided" : annulled && "Not counted: an entrant dropped out";
  const [href, words] =
    status === "playing" ? [`#/match/${id}`, "Watch"] : [`/replays/${id}`, "Replay"];
  return el(
    "li",
    null,
    el(".grow", null, names, el("small", null, `Match ${number}`, note && ` · ${note}`)),
    el("a.btn.btn-small", { href }, words),
  );
}

/**
 * @param {string} id
 * @param {Api.TournamentStanding} [line]
 */
export async function showMatches(id, line) {
  /** @type {Api.Get} */
  const load = (path) => asAnyone("GET", path);
  const first = await load(`/tournaments/${id}/matches?entrant=${line?.entrant ?? ""}`);
  const rows = pagedRows(first, load, matchRow, "None has been dealt.");
  openDialog(line ? `Matches of ${line.name}` : "All matches", rows);
}

/** @param {Api.TournamentStanding} line */
function figures({ played, wins, forfeits, score, interval: [low, high] }) {
  if (!played) return el("small", null, "No match counted");
  const lost = forfeits > 0 ? `, ${forfeits} forfeited` : "";
  const bar = { "aria-hidden": true, "--low": low, "--high": high, "--score": score };
  const likely = `likely ${percent(low)} to ${percent(high)}`;
  return [
    el("small", null, `${plural(wins, "win")} of ${played}${lost} · ${likely}`),
    el(".interval", bar),
  ];
}

/**
 * `remove` is for the organiser.
 * @param {Api.Tournament} tournament
 * @param {((line: Api.TournamentStanding) => unknown) | null} remove
 */
export function standingRows({ id, standings, started_at: startedAt, leaders, me }, remove) {
  /** @param {string | false} words */
  const tag = (words) => words && [" ", el("span.chip", null, words)];
  /**
   * Its key keeps the focus on it as the standings change.
   * @param {Parameters<typeof iconButton>} parts
   */
  function keyed(...parts) {
    const node = iconButton(...parts);
    node.dataset.key = parts[1];
    return node;
  }

  /** @param {Api.TournamentStanding} line */
  function row(line) {
    const isIn = ["in", "awaited"].includes(line.state);
    return el(
      leaders.includes(line.entrant) ? "li.entrant.is-leader" : "li.entrant",
      null,
      startedAt && el("span.rank", null, line.rank),
      el(
        ".grow",
        null,
        el("strong", null, profileLink(line.player, el("bdi", null, line.name))),
        tag(line.entrant === me?.entrant && "You"),
        tag(line.level && "House bot"),
        tag(STATE_NAMES[line.state]),
        startedAt && figures(line),
      ),
      line.played > 0 && el("span.figure", null, percent(line.score)),
      startedAt && keyed("list", `Matches of ${line.name}`, () => showMatches(id, line)),
      remove &&
        (isIn ? keyed("close", `Remove ${line.name}`, () => remove(line)) : el("span.no-button")),
    );
  }
  return standings.length
    ? el("ol.rows", null, standings.map(row))
    : el("p.empty", null, "Nobody has entered.");
}
