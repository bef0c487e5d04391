// How much of the player's own attempt was skill, and how much was the cards.

import { asAnyone } from "../../shared/client/player.js";
import { whenMade } from "../../shared/client/waiting.js";
import { el, fill, plural } from "../../shared/render/dom.js";
import { button } from "../../shared/ui/forms.js";
import { explain } from "../../shared/ui/notices.js";
import { panel } from "../../shared/ui/page.js";

const METHOD =
  "Skill sets each of your moves against a Medium bot’s, by what you could know then. Luck is the rest. " +
  "Both are estimates, and one day says little.";

/** @param {number} rounds */
function signed(rounds) {
  const size = Math.abs(rounds).toFixed(2);
  return Number(size) ? `${rounds < 0 ? "−" : "+"}${size}` : size;
}

/**
 * @param {string} match
 * @param {Api.SkillAndLuck} parts
 */
function figures(match, { won, even, skill, calls, luck, rounds, truncated }) {
  const widest = Math.max(1, Math.abs(skill), Math.abs(luck));
  /**
   * @param {string} label
   * @param {number} value
   */
  const part = (label, value) =>
    el(
      value < 0 ? ".part.is-less" : ".part",
      { "--size": Math.abs(value) / widest },
      el("dt", null, label),
      el("dd", null, el("span.part-bar"), el("strong", null, signed(value))),
    );
  return [
    el(
      "p",
      null,
      el("strong", null, `You won ${won} of ${plural(rounds.length, "round")}. `),
      `An even share is ${even}. The difference, in rounds:`,
    ),
    el("dl.parts", null, part("Your choices", skill), part("The cards", luck)),
    calls <= -0.005 && el("p.small", null, `Of your choices, missed calls made ${signed(calls)}.`),
    el("p.muted.small", null, METHOD, truncated && " The last moves were too many to review."),
    el("a.btn", { href: `/replays/${match}?review=0` }, "See your costliest moves"),
  ];
}

/**
 * @param {Pick<Api.DailyAttempt, "match" | "unranked"> | undefined} attempt
 * @param {AbortSignal} signal
 */
export function skillPanel(attempt, signal) {
  const body = el(".stack");
  async function load() {
    const waiting = el("p.muted", { role: "status" }, "Reviewing each of your moves.");
    fill(body, el("progress", { "aria-label": "Reviewing" }), waiting);
    try {
      const ask = () => asAnyone("GET", `/matches/${attempt.match}/skill`);
      const parts = await whenMade(ask, { signal });
      const note =
        attempt.unranked && `This attempt is not in the field. ${attempt.unranked.detail}`;
      if (parts) fill(body, note && el("p.muted.small", null, note), figures(attempt.match, parts));
    } catch (error) {
      fill(body, el("p.error", { role: "alert" }, explain(error)), button("", load, "Try again"));
    }
  }
  if (attempt) load();
  else
    fill(
      body,
      el("p.muted", null, "Finish an attempt at this day, to see how much of it was skill."),
    );
  return panel("Skill and luck", body);
}
