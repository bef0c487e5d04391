// Checks a match on this device as soon as it has ended, and says what came of it.

import { Problem } from "../../shared/client/api.js";
import { checkMatch } from "../../shared/proof/own-check.js";
import { el } from "../../shared/render/dom.js";

/** @param {Api.View} view */
export function fairnessNote(view) {
  const words = el("span", { role: "status" });
  const link = el("a", { href: `/replays/${view.id}/proof` }, "Is it rigged?");

  async function check() {
    const own = await checkMatch(view);
    if (own?.failure) {
      words.className = "error";
      words.textContent = "This match fails this device’s check. ";
    } else if (own?.kept.entropy) words.textContent = "This device helped to shuffle. ";
  }
  if (view.seed && view.my_seats.length)
    check().catch((error) => error instanceof Problem || reportError(error));
  return el("p.muted.small.centred.fairness", null, words, link);
}
