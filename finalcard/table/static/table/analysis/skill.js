// How much of the player's own attempt was the cards, and how much their choices.

import { asAnyone } from "../../shared/client/player.js";
import { whenMade } from "../../shared/client/waiting.js";
import { el, fill } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { skillMethod, skillSentence } from "../../shared/render/skill.js";
import { button } from "../../shared/ui/forms.js";
import { explain } from "../../shared/ui/notices.js";
import { panel } from "../../shared/ui/page.js";

/**
 * @param {Pick<Api.DailyAttempt, "match" | "unranked">} attempt
 * @param {AbortSignal} signal
 */
export function skillPanel({ match, unranked }, signal) {
  const [lead, method] = [el(".stack.verdict"), el(".stack.muted.small")];
  const more = el(
    "details.on-request",
    { hidden: true },
    el("summary", null, "How this is worked out"),
    method,
  );
  async function load() {
    const waiting = el("p.muted", { role: "status" }, "Weighing your cards against your choices.");
    fill(lead, waiting, el("progress", { "aria-label": "Reviewing" }));
    try {
      const parts = await whenMade(() => asAnyone("GET", `/matches/${match}/skill`), { signal });
      if (!parts) return;
      fill(lead, el("p.lead", null, skillSentence(parts)));
      fill(
        method,
        skillMethod(parts).map((words) => el("p", null, words)),
      );
      more.hidden = false;
    } catch (error) {
      fill(lead, el("p.error", { role: "alert" }, explain(error)), button("", load, "Try again"));
    }
  }
  load();
  return panel(
    null,
    lead,
    unranked && el("p.muted.small", null, `This attempt is not ranked. ${unranked.detail}`),
    el(
      ".actions",
      null,
      el(
        "a.btn.btn-gold",
        { href: `/replays/${match}/retry?seat=0` },
        icon("bolt"),
        "Retry my mistakes",
      ),
      el("a.btn", { href: `/replays/${match}?review=0` }, "See your costliest moves"),
    ),
    more,
  );
}
