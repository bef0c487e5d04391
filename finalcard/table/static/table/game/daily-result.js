// What the end of a first attempt at a Daily Match adds: the place, the streak and the next deal.

import { Problem, pause } from "../../shared/client/api.js";
import { mine } from "../../shared/client/player.js";
import { el, fill } from "../../shared/render/dom.js";
import { nextDeal, placeOf, streakName } from "../screens/daily-words.js";
import { SETTLING_WAITS_MS } from "./ranking.js";

/** @param {Api.View} view */
export function dailyResult({ daily, practice, voided, my_seats: held }) {
  if (!daily || practice || voided || held.length === 0) return null;
  const root = el(".daily-result.centred", { role: "status" });

  async function findOut() {
    const streak = await mine("/me/streak");
    for (const wait of [0, ...SETTLING_WAITS_MS]) {
      if (wait) await pause(wait);
      const day = root.isConnected && (await mine(`/daily/${daily}?limit=1`));
      if (!day || !streak) return;
      const chips = [placeOf(day), streak.current > 0 && streakName(streak)].filter(Boolean);
      const today = el("a", { href: "#/daily" }, "Go to today’s");
      fill(
        root,
        el(
          "p",
          null,
          chips.map((words) => el("span.chip.chip-gold", null, words)),
        ),
        el("p.muted.small", null, day.sealed ? nextDeal(day) : ["A newer deal is out. ", today]),
      );
      if (day.me || day.attempt.ranked || day.attempt.unranked) return;
    }
  }
  findOut().catch((error) => error instanceof Problem || reportError(error));
  return root;
}
