// Says what a match did to the player's rating, and if it turns out not to be ranked for them.

import { Problem, pause, request } from "../../shared/client/api.js";
import { afterMidnight } from "../../shared/client/waiting.js";
import { el, fill } from "../../shared/render/dom.js";
import { dotted } from "../../shared/render/identity.js";
import { toast } from "../../shared/ui/notices.js";
import { poolName, signed, whyALoss } from "../players/ratings.js";

// A worker settles a match a moment after it ends. The record says the same, if it takes longer.
export const SETTLING_WAITS_MS = [200, 500, 1000, 2000, 4000, 8000];

/**
 * Hands the match's entry in the history to `tell`, until it has nothing more to wait for.
 * @param {Api.View} view
 * @param {HTMLElement} note
 * @param {(entry: Api.HistoryEntry) => unknown} tell
 */
function whenSettled(view, note, tell) {
  async function findOut() {
    for (const wait of [...SETTLING_WAITS_MS, 15000, 30000]) {
      await pause(wait);
      if (!note.isConnected || tell(await request("GET", `/me/matches/${view.id}`))) return;
    }
  }
  findOut().catch((error) => error instanceof Problem || reportError(error));
  return note;
}

/** @param {Api.View} view */
export function unrankedNote(view) {
  if (view.practice || view.voided || view.my_seats.length !== 1) return null;
  const note = el("p.muted.small.centred.unranked", { role: "status" });
  return whenSettled(view, note, ({ ranked, unranked }) => {
    if (unranked) note.textContent = `Not ranked. ${unranked.detail}`;
    return ranked || unranked;
  });
}

/** @param {Api.View} view */
export function ratingNote(view) {
  const mayBeAPools = view.options.forfeit_after && view.seats.every(({ kind }) => kind !== "bot");
  if (!mayBeAPools || view.my_seats.length !== 1) return null;
  const note = el("p.centred.rating-change", { role: "status" });
  return whenSettled(view, note, ({ pool, outcome, rating, unrated }) => {
    if (unrated) fill(note, el("span.muted.small", null, `Not rated. ${unrated.detail}`));
    else if (rating)
      fill(
        note,
        el("strong", null, `${poolName(pool)} rating ${rating.rating} (${signed(rating.change)})`),
        el("span.muted.small", null, dotted([` ± ${rating.margin}`, whyALoss(rating, outcome)])),
      );
    return !pool || rating || unrated;
  });
}

/**
 * A Daily Match can lose its ranking while it runs: before the table opens, or at midnight.
 * @param {Api.View} view
 * @param {AbortSignal} signal
 */
export function warnIfUnranked({ id, daily, practice, status, my_seats: held }, signal) {
  if (!daily || practice || status !== "playing" || !held.length) return;
  const hope = async () =>
    (await request("GET", "/me/streak")).unfinished === id ? " Finish it for your streak." : "";
  async function findOut() {
    const { unranked, status: now } = await request("GET", `/me/matches/${id}`);
    if (signal.aborted || now !== "playing") return;
    if (unranked) toast(`This attempt is not ranked. ${unranked.detail}${await hope()}`, "alert");
    else afterMidnight(`${daily}T24:00:00Z`, ask, signal);
  }
  /** @returns {Promise<unknown>} */
  const ask = () => findOut().catch((error) => error instanceof Problem || reportError(error));
  ask();
}
