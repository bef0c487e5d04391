// The Daily Match: playing a day, its standings, and the archive of other days.

import { asAnyone, mine } from "../../shared/client/player.js";
import { el, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { button, toggle } from "../../shared/ui/forms.js";
import { filtered, page, pagedRows, panel, timeUntil } from "../../shared/ui/page.js";
import { createCalendar, dayName } from "./calendar.js";
import { matchRow, ownLine, rankedRow } from "./people.js";
import { sharingPanel } from "./sharing.js";
import { startDaily } from "./starting.js";

/** @import { Visit } from "../../shared/ui/router.js" */

/** @type {Api.Get} */
const load = (path) => asAnyone("GET", path);

/** @param {Api.DailyAttempt} attempt */
const resultOf = ({ voided, won, score, rounds }) =>
  voided
    ? "An admin voided your attempt."
    : `You ${won ? "won with" : "scored"} ${plural(score, "point")} in ${plural(rounds, "round")}.`;

/** @param {Api.DailyStandings} day */
function playPanel({ date, sealed, ends_at: endsAt, attempt }) {
  const isRunning = attempt?.status === "playing";
  const isRanked = sealed && !attempt;
  const words = sealed
    ? `Everyone gets the same deals, against three Medium bots, to 500. Your first attempt is ranked if you finish it in the next ${timeUntil(endsAt)}.`
    : "This day has ended. Replay any entry, or play its deals as practice.";
  const result = attempt && !isRunning && resultOf(attempt);
  const label = isRunning
    ? "Resume your attempt"
    : isRanked
      ? "Play today’s match"
      : "Play as practice";
  return el(
    "section.panel.stack.daily-card",
    null,
    el("div", null, el("span.chip.chip-gold", null, sealed ? "Today" : "Archive")),
    el("h2", null, dayName(date)),
    el(
      "p",
      null,
      result && sealed
        ? `${result} The next deal is in ${timeUntil(endsAt)}.`
        : [result, words].filter(Boolean).join(" "),
    ),
    button(".btn-gold.btn-large", () => startDaily(date), icon("cards"), label),
  );
}

/**
 * `own` is the id of the player's own ended attempt at the day, if there is one.
 * @param {Api.DailyStandings} day
 * @param {string} [own]
 */
function standings(day, own) {
  const [base, compare] = own
    ? [own, "Compare with mine"]
    : [day.winner?.match, "Compare with first"];
  /** @param {Api.DailyStanding} line */
  function row(line) {
    const isOwn = line.player.id === day.me?.player.id;
    /**
     * @param {string} href
     * @param {string} words
     */
    const link = (href, words) =>
      el("a.btn.btn-small", { href, "aria-description": line.player.name }, words);
    const links =
      (!day.sealed || isOwn) &&
      el(
        ".entry-links",
        null,
        link(`/replays/${line.match}`, "Replay"),
        base !== line.match &&
          !day.sealed &&
          link(`/replays/compare?a=${base}&b=${line.match}`, compare),
      );
    const figure = el("span.figure", null, line.score, el("small", null, "points"));
    return rankedRow(
      line,
      day.me,
      `${line.won ? "Won" : "Lost"} in ${plural(line.rounds, "round")}`,
      figure,
      { links, openMatch: !day.sealed && line.match },
    );
  }
  const hint = day.sealed
    ? "Other people’s replays open at midnight UTC."
    : !own && "Finish this day yourself to compare your attempt with any of these.";
  return [
    ownLine(day, row),
    pagedRows(
      day,
      load,
      row,
      day.sealed ? "Nobody has finished yet." : "Nobody was ranked on this day.",
    ),
    day.results.length > 0 && hint && el("p.muted.small", null, hint),
  ];
}

/** @param {Visit & { date?: string }} visit */
export async function dailyScreen({ date = "today", show }) {
  const standingsOf = ({ accounts = false, programs = false } = {}) =>
    load(`/daily/${date}?limit=20&accounts=${accounts}&programs=${programs}`);
  const [day, ofPrograms, archive] = await Promise.all([
    standingsOf(),
    standingsOf({ programs: true }),
    load("/daily"),
  ]);
  const [attempts, calendar, sharing] = await Promise.all([
    mine(`/me/matches?daily=${day.date}&limit=10`),
    createCalendar(archive, day.date),
    sharingPanel(day),
  ]);
  const own = day.me?.match ?? attempts?.results.find(({ status }) => status === "finished")?.id;
  const list = await filtered({ accounts: false, programs: false }, async (query) =>
    standings(query.accounts || query.programs ? await standingsOf(query) : day, own),
  );
  const hasPrograms = ofPrograms.results.length > 0;
  const narrow =
    (day.players > 0 || hasPrograms) &&
    el(
      ".switches",
      null,
      toggle("Accounts only", null, false, (accounts) => list.change({ accounts })),
      hasPrograms && toggle("Programs", null, false, (programs) => list.change({ programs })),
    );
  const columns = el(
    ".columns",
    null,
    el(".stack", null, playPanel(day), sharing, panel("Standings", narrow, list.root)),
    el(
      ".stack",
      null,
      calendar,
      attempts?.results.length > 0 && panel("Your attempts", pagedRows(attempts, mine, matchRow)),
    ),
  );
  show(page("Daily Match", columns, { wide: true }));
}
