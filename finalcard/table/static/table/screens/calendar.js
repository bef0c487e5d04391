// The Daily Match's archive, a month at a time. Every date here is in UTC.

import { localPath } from "../../shared/client/api.js";
import { asAnyone } from "../../shared/client/player.js";
import { el, fill, plural } from "../../shared/render/dom.js";
import { iconButton } from "../../shared/ui/forms.js";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/**
 * @param {string} date
 * @param {Intl.DateTimeFormatOptions} parts
 */
const format = (date, parts) =>
  new Date(date).toLocaleDateString("en-GB", { timeZone: "UTC", ...parts });
/** @param {string} date */
export const dayName = (date) =>
  format(date, { weekday: "long", day: "numeric", month: "long", year: "numeric" });

/**
 * The date that is `day` of the month `months` after the one that `date` is in.
 * @param {string} date
 * @param {number} months
 */
function shifted(date, months, day = 1) {
  const [year, month] = date.split("-").map(Number);
  return new Date(Date.UTC(year, month - 1 + months, day)).toISOString().slice(0, 10);
}

/**
 * `archive` is the first page of /daily, which begins with today. `chosen` is the day on show.
 * @param {Api.DailyDayList} archive
 * @param {string} chosen
 */
export async function createCalendar(archive, chosen) {
  const days = [...archive.results];
  const today = days[0].date;
  const title = el("h2.grow.centred", { "aria-live": "polite" });
  const grid = el(".calendar");
  const earlier = iconButton("back", "Earlier month", () => draw(shifted(month, -1)));
  const later = iconButton(
    "next",
    "Later month",
    () => later.ariaDisabled === "true" || draw(shifted(month, 1)),
  );
  let { next } = archive;
  let month = "";

  /** @param {string} date */
  function cell(date) {
    const number = Number(date.slice(8));
    if (date > today) return el("span.day.is-future", { "aria-hidden": true }, number);
    const { players = 0, attempt } = days.find((day) => day.date === date) ?? {};
    const mark = attempt && (attempt.won ? "won" : "played");
    const label = [dayName(date), plural(players, "player"), mark && `you ${mark}`]
      .filter(Boolean)
      .join(", ");
    const attributes = {
      href: `#/daily/${date}`,
      "aria-label": label,
      title: label,
      "aria-current": date === chosen ? "date" : null,
    };
    return el(
      `a.day${mark ? `.is-${mark}` : ""}${players ? ".has-players" : ""}`,
      attributes,
      number,
    );
  }

  /** @param {string} first */
  async function draw(first) {
    while (next && days.at(-1).date > first) {
      const older = /** @type {Api.DailyDayList} */ (await asAnyone("GET", localPath(next)));
      days.push(...older.results);
      next = older.next;
    }
    month = first;
    const blanks = (new Date(first).getUTCDay() + 6) % 7;
    const length = Number(shifted(first, 1, 0).slice(8));
    title.textContent = format(first, { month: "long", year: "numeric" });
    later.ariaDisabled = String(shifted(first, 1) > today);
    fill(
      grid,
      WEEKDAYS.map((name) => el("span.weekday", { "aria-hidden": true }, name)),
      Array.from({ length: blanks }, () => el("span")),
      Array.from({ length }, (_, index) => cell(shifted(first, 0, index + 1))),
    );
  }

  await draw(shifted(chosen, 0));
  /**
   * @param {string} kind
   * @param {string} words
   */
  const key = (kind, words) => el("span", null, el(`span.day.${kind}`), words);
  const legend = el(
    "p.legend",
    { "aria-hidden": true },
    key("is-won", "You won"),
    key("is-played", "You played"),
    key("has-players", "Has standings"),
  );
  return el(
    "nav.panel.stack",
    { "aria-label": "Archive" },
    el(".row", null, earlier, title, later),
    grid,
    legend,
  );
}
