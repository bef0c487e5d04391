// Says so if a match turns out not to be ranked for the player.

import { Problem, pause, request } from "../../shared/client/api.js";
import { afterMidnight } from "../../shared/client/waiting.js";
import { el } from "../../shared/render/dom.js";
import { toast } from "../../shared/ui/notices.js";

// A worker settles a match a moment after it ends. The record says the same, if it takes longer.
export const SETTLING_WAITS_MS = [200, 500, 1000, 2000, 4000, 8000];

/** @param {Api.View} view */
export function unrankedNote(view) {
  if (view.practice || view.voided || view.my_seats.length !== 1) return null;
  const note = el("p.muted.small.centred.unranked", { role: "status" });

  async function findOut() {
    for (const wait of SETTLING_WAITS_MS) {
      await pause(wait);
      if (!note.isConnected) return;
      const { ranked, unranked } = await request("GET", `/me/matches/${view.id}`);
      if (unranked) note.textContent = `Not ranked. ${unranked.detail}`;
      if (ranked || unranked) return;
    }
  }
  findOut().catch((error) => error instanceof Problem || reportError(error));
  return note;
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
