// Choosing one side of a comparison from a day's matches: one's own, par, or anybody's.

import { asAnyone, mine } from "../../shared/client/player.js";
import { whenMade } from "../../shared/client/waiting.js";
import { el, fill, plural } from "../../shared/render/dom.js";
import { ordinal } from "../../shared/render/splits.js";
import { explain } from "../../shared/ui/notices.js";
import { pagedRows, whenWas } from "../../shared/ui/page.js";

const PAGE = 10;

/** @type {Api.Get} */
const load = (path) => asAnyone("GET", path);

/** @param {{ won: boolean, score: number, rounds: number }} result */
const resultOf = ({ won, score, rounds }) =>
  `${won ? "Won" : "Lost"}, ${plural(score, "point")} in ${plural(rounds, "round")}`;

/** @param {Api.DailyAttempt} attempt */
function aboutAttempt(attempt) {
  const state = { playing: "Still playing", abandoned: "Abandoned", finished: resultOf(attempt) };
  const kind = attempt.practice ? "Practice" : attempt.ranked ? "Ranked" : "Not ranked";
  return `${kind} · ${attempt.voided ? "Voided" : state[attempt.status]}`;
}

/**
 * `taken` are the matches that are being compared already, and `pathFor` gives a choice's address.
 * @param {string} date
 * @param {string[]} taken
 * @param {(match: string) => string} pathFor
 * @param {AbortSignal} [signal]
 */
export async function listChoices(date, taken, pathFor, signal) {
  /**
   * @param {string} match
   * @param {string} name
   * @param {string} about
   */
  const row = (match, name, about) =>
    el(
      "li",
      null,
      el(".grow", null, el("strong", null, el("bdi", null, name)), el("small", null, about)),
      taken.includes(match)
        ? el("span.chip", null, "Chosen")
        : el(
            "a.btn.btn-small",
            { href: pathFor(match), "aria-description": `${name}. ${about}` },
            "Choose",
          ),
    );
  /** @param {Api.HistoryEntry} match */
  const ownRow = ({ id, practice, ranked, status, seats, seat, round, ended_at: endedAt }) =>
    row(
      id,
      practice ? "Practice" : ranked ? "Your ranked attempt" : "Your first attempt",
      `${plural(seats[seat].score, "point")} in ${plural(round, "round")} · ${status === "playing" ? "Still playing" : whenWas(endedAt)}`,
    );
  /** @param {Api.DailyStanding} line */
  const rankedRow = (line) =>
    row(line.match, line.player.name, `${ordinal(line.rank)} · ${resultOf(line)}`);
  /** @param {Api.DailyAttempt} attempt */
  const anyRow = (attempt) =>
    row(attempt.match, attempt.player?.name ?? "Erased player", aboutAttempt(attempt));
  /**
   * @param {string} title
   * @param {Dom.Child} rows
   */
  const group = (title, rows) =>
    el("section", { "aria-label": title }, el("h3", null, title), rows);

  const [own, day, all] = await Promise.all([
    mine(`/me/matches?daily=${date}&limit=${PAGE}`),
    load(`/daily/${date}?limit=${PAGE}`),
    load(`/daily/${date}/matches?limit=${PAGE}`),
  ]);
  const yours = own?.results.length > 0 && group("Your attempts", pagedRows(own, mine, ownRow));
  if (day.sealed)
    return [
      yours,
      el(
        "p.muted.small",
        null,
        "The Expert bot’s and other people’s attempts open at midnight UTC.",
      ),
    ];
  const par = el("ul.rows", null, el("li.muted", null, "Working it out…"));
  whenMade(() => load(`/daily/${date}/analysis`), { signal })
    .then((made) => made && fill(par, row(made.par.match, "The Expert bot", resultOf(made.par))))
    .catch((error) => fill(par, el("li.error", null, explain(error))));
  return [
    yours,
    group("Par: the Expert bot’s attempt", par),
    day.results.length > 0 && group("Standings", pagedRows(day, load, rankedRow)),
    all.results.length > 0 && group("Every attempt, newest first", pagedRows(all, load, anyRow)),
  ];
}
