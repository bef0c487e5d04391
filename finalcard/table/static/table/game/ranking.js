// Says, at the end of a match, if it turns out not to be ranked for the player.

import { Problem, pause, request } from "../../shared/client/api.js";
import { el } from "../../shared/render/dom.js";

// A worker settles a match a moment after it ends. The record says the same, if it takes longer.
const WAITS_MS = [200, 500, 1000, 2000, 4000, 8000];

/** @param {Api.View} view */
export function unrankedNote(view) {
  if (view.practice || view.voided || view.my_seats.length !== 1) return null;
  const note = el("p.muted.small.centred.unranked", { role: "status" });

  async function findOut() {
    for (const wait of WAITS_MS) {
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
