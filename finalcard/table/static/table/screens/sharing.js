// The Daily Match's streak, and a result to pass on.

import { Problem } from "../../shared/client/api.js";
import { whileWanted } from "../../shared/client/intent.js";
import { mine } from "../../shared/client/player.js";
import { el, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { button, copyable } from "../../shared/ui/forms.js";
import { panel } from "../../shared/ui/page.js";
import { streakName } from "./daily-words.js";

/** @param {Api.Streak} streak */
function outlook({ current, today, unfinished }) {
  if (unfinished) {
    const resume = el("a", { href: `#/match/${unfinished}` }, "Finish yesterday’s match");
    return [resume, " today, and it still counts."];
  }
  if (today === "counted") return "Today counts. Come back tomorrow to add to it.";
  if (today === "missed") return "Today’s attempt does not count. You can start again tomorrow.";
  return `Play today’s match to ${current ? "keep it" : "start one"}, win or lose.`;
}

/** @param {Api.Streak} streak */
function streakLine(streak) {
  const { current, best } = streak;
  return el(
    ".streak",
    null,
    el(current ? "span.medal.is-gold" : "span.medal", null, icon("bolt")),
    el(
      "div",
      null,
      el("strong", null, streakName(streak)),
      best > current && [" ", el("span.chip", null, `Best: ${plural(best, "day")}`)],
      el("p.muted.small", null, outlook(streak)),
    ),
  );
}

/** @param {string} text */
async function handToDevice(text) {
  try {
    await navigator.share({ text });
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    throw new Problem(0, { detail: "This device would not share it. Copy it instead." });
  }
}

/** @param {Api.SharedResult} result */
const resultBox = ({ text }) =>
  el(
    ".stack.shared-result",
    null,
    copyable("Result", text, "cards"),
    "share" in navigator && button("", () => handToDevice(text), icon("send"), "Share…"),
    el("p.muted.small", null, "It shows no card, so it spoils nothing."),
  );

/**
 * Null if the attempt has been voided since the page heard of it.
 * @param {string} date
 */
async function resultOn(date) {
  try {
    return await mine(`/daily/${date}/share`);
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return null;
    throw error;
  }
}

/**
 * For a day's page. There is none for someone who has never played.
 * @param {Api.DailyDay} day
 */
export async function sharingPanel({ date, attempt }) {
  const [streak, result] = await Promise.all([
    mine("/me/streak"),
    attempt?.status === "finished" && !attempt.voided && resultOn(date),
  ]);
  if (!streak || !(streak.best || streak.unfinished || attempt)) return null;
  return panel(null, streakLine(streak), result && resultBox(result));
}

/**
 * For the end of a match, if it was a first attempt at its day.
 * @param {Api.View} view
 */
export function shareButton({ daily, practice, voided, status, my_seats: held }) {
  if (!daily || practice || voided || status !== "finished" || held.length === 0) return null;
  async function show() {
    const isWanted = whileWanted();
    const [streak, result] = await Promise.all([mine("/me/streak"), mine(`/daily/${daily}/share`)]);
    if (streak && result && isWanted())
      openDialog("Your result", [streakLine(streak), resultBox(result)]);
  }
  return button("", show, icon("send"), "Share result");
}
