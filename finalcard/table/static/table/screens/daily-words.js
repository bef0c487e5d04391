// What the home screen, a day's page and a match's result all say of the Daily Match.

import { serviceNow } from "../../shared/client/api.js";
import { mine } from "../../shared/client/player.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { afterMidnight } from "../../shared/client/waiting.js";
import { el, fill } from "../../shared/render/dom.js";
import { ordinal } from "../../shared/render/splits.js";
import { countdown } from "../../shared/ui/page.js";

const NEAR_MIDNIGHT_MS = 45 * 60_000; // longer than most matches to 500 take
const LOOK_MS = 5000;

/**
 * By this device's time zone.
 * @param {string} stamp
 */
const localTime = (stamp) =>
  new Date(stamp).toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit" });

/** @param {Api.DailyDay} today */
export const nextDeal = ({ ends_at: endsAt }) => [
  `The next deal comes at ${localTime(endsAt)} your time, in `,
  countdown(endsAt),
  ".",
];

/** @param {Api.DailyStandings} day */
export const placeOf = ({ me, players, sealed }) =>
  me && `${ordinal(me.rank)} of ${Math.max(players, me.rank)}${sealed ? " so far" : ""}`;

/** @param {Api.Streak} streak */
export const streakName = ({ current }) => (current ? `${current}-day streak` : "No streak");

/**
 * It appears by itself, if the page is left open.
 * @param {Api.DailyDay} today
 */
export function midnightWarning({ ends_at: endsAt }) {
  const warning = el(
    "p.midnight",
    { role: "alert" },
    `Midnight UTC is near, at ${localTime(endsAt)} your time. `,
    "If you finish after that, your match is not ranked, but still counts for your streak.",
  );
  const look = () => (warning.hidden = Date.parse(endsAt) - serviceNow() > NEAR_MIDNIGHT_MS);
  const looking = setInterval(
    () => (warning.isConnected ? look() : clearInterval(looking)),
    LOOK_MS,
  );
  look();
  return warning;
}

/**
 * For the home screen's tile: `usual`, until today's first attempt has ended.
 * @param {string} usual
 * @param {AbortSignal} signal
 */
export function dailyNews(usual, signal) {
  const node = el("span", null, usual);
  async function load() {
    const day = await mine("/daily/today?limit=1");
    if (!day?.attempt || day.attempt.status === "playing") return fill(node, usual);
    const done = day.me ? `Done for today: ${placeOf(day)}.` : "Done for today.";
    fill(node, `${done} Next deal at ${localTime(day.ends_at)}.`);
    afterMidnight(day.ends_at, () => fill(node, usual), signal);
  }
  const look = () => load().catch(() => {}); // the tile works without it
  watchOtherTabs("token", look, signal);
  look();
  return node;
}
