// The Daily Match: playing a day, its standings, and the archive of other days.

import { asAnyone, mine } from "../../shared/client/player.js";
import { afterMidnight } from "../../shared/client/waiting.js";
import { el, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { profileLink } from "../../shared/render/identity.js";
import { button, toggle } from "../../shared/ui/forms.js";
import { countdown, filtered, page, pagedRows, panel } from "../../shared/ui/page.js";
import { go, reload } from "../../shared/ui/router.js";
import { createCalendar, dayName } from "./calendar.js";
import { midnightWarning, nextDeal } from "./daily-words.js";
import { matchRow, ownLine, rankedRow } from "./people.js";
import { sharingPanel } from "./sharing.js";
import { startDaily } from "./starting.js";

/** @import { Visit } from "../../shared/ui/router.js" */

const DAY_MS = 86_400_000;

/** @type {Api.Get} */
const load = (path) => asAnyone("GET", path);

/** @param {Api.DailyAttempt} attempt */
function resultOf({ status, voided, won, score, rounds, practice, unranked }) {
  if (voided) return "An admin voided your attempt, so it is not ranked.";
  const result = {
    playing: null,
    abandoned: `Your attempt ended early, at ${plural(score, "point")}.`,
    finished: `You ${won ? "won with" : "scored"} ${plural(score, "point")} in ${plural(rounds, "round")}.`,
  }[status];
  const why = unranked && !practice && `Your attempt is not ranked. ${unranked.detail}`;
  return [result, why].filter(Boolean).join(" ");
}

/**
 * Only the service knows whether midnight has come, so it is asked for today's and not a date's.
 * @param {Api.DailyDay} today
 */
const playToday = (today) => [
  midnightWarning(today),
  button(".btn-gold.btn-large", () => startDaily("today"), icon("cards"), "Play today’s match"),
];

/**
 * @param {Api.DailyStandings} day
 * @param {Api.HistoryEntry[]} attempts The player's latest.
 * @param {Api.DailyDay} today
 */
function playPanel(day, attempts, today) {
  const { date, sealed, ends_at: endsAt, attempt } = day;
  const isFirstRunning = attempt?.status === "playing";
  const running = isFirstRunning
    ? attempt.match
    : attempts.find(({ status }) => status === "playing")?.id;
  const mayRank = sealed && (!attempt || (isFirstRunning && !attempt.unranked));
  const isTodayOpen = !today.attempt; // as for a friend who follows a link a day late
  const words = mayRank
    ? [
        "Everyone gets the same deals, against three Medium bots, to 500. Your first attempt is ranked if you finish it in the next ",
        countdown(endsAt),
        ".",
      ]
    : sealed
      ? [nextDeal(day), " This one’s analysis opens then."]
      : `This day has ended${isTodayOpen ? ", but you can still be ranked in today’s match" : ""}.`;
  const practice = button(
    running || isTodayOpen ? "" : ".btn-gold.btn-large",
    () => startDaily(date),
    icon("cards"),
    "Play as practice",
  );
  const resume = button(
    ".btn-gold.btn-large",
    () => go(`/match/${running}`),
    icon("cards"),
    isFirstRunning ? "Resume your attempt" : "Resume your practice",
  );
  return el(
    "section.panel.stack.daily-card",
    null,
    el("div", null, el("span.chip.chip-gold", null, sealed ? "Today" : "Archive")),
    el("h2", null, dayName(date)),
    el("p", null, attempt && `${resultOf(attempt)} `, words),
    running && [mayRank && midnightWarning(day), resume],
    isTodayOpen && playToday(today),
    !mayRank && !(isFirstRunning && !attempt.practice) && practice,
    !sealed && analysisLink(date, "The day’s analysis"),
  );
}

/**
 * @param {string} date
 * @param {string} words
 */
const analysisLink = (date, words) =>
  el("a.btn", { href: `#/daily/${date}/analysis` }, icon("chart"), words);

/**
 * @param {Api.DailyDay} [yesterday]
 * @param {string} [today]
 */
function yesterdayPanel(yesterday, today) {
  if (!yesterday?.players || Date.parse(today) - Date.parse(yesterday.date) !== DAY_MS) return null;
  const { date, players, winner } = yesterday;
  return panel(
    "Yesterday",
    winner &&
      el(
        "p",
        null,
        profileLink(winner.player, el("bdi", null, winner.player.name)),
        ` came first of ${players}.`,
      ),
    analysisLink(date, "Yesterday’s analysis"),
  );
}

/**
 * One of the player's attempts, which is compared with their first unless they choose otherwise.
 * @param {Api.HistoryEntry} match
 * @param {Api.DailyAttempt | null} first
 */
function attemptRow(match, first) {
  const other = first && first.match !== match.id ? `&b=${first.match}` : "";
  const row = matchRow(match);
  if (match.status !== "playing")
    row.append(
      el("a.btn.btn-small", { href: `/replays/compare?a=${match.id}${other}` }, "Compare"),
    );
  return row;
}

/**
 * `own` is the id of the player's own ended attempt at the day, if there is one.
 * @param {Api.DailyStandings} day
 * @param {{ accounts: boolean, programs: boolean }} filter
 * @param {string} [own]
 */
function standings(day, { accounts, programs }, own) {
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
  const nobody = `${programs ? "No program" : "Nobody"}${accounts ? " with an account" : ""}`;
  return [
    ownLine(day, row),
    pagedRows(
      day,
      load,
      row,
      `${nobody} ${day.sealed ? "is ranked yet" : "was ranked on this day"}.`,
    ),
    day.results.length > 0 && hint && el("p.muted.small", null, hint),
  ];
}

/** @param {Visit & { date?: string }} visit */
export async function dailyScreen({ date = "today", signal, show }) {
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
    standings(query.accounts || query.programs ? await standingsOf(query) : day, query, own),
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
    el(
      ".stack",
      null,
      playPanel(day, attempts?.results ?? [], day.sealed ? day : archive.results[0]),
      sharing,
      day.sealed && yesterdayPanel(archive.results[1], day.date),
      panel("Standings", narrow, list.root),
    ),
    el(
      ".stack",
      null,
      calendar,
      attempts?.results.length > 0 &&
        panel(
          "Your attempts",
          pagedRows(attempts, mine, (match) => attemptRow(match, day.attempt)),
        ),
    ),
  );
  afterMidnight(archive.results[0].ends_at, reload, signal);
  show(page("Daily Match", columns, { wide: true }));
}
