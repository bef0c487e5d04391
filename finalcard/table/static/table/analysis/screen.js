// A past day's analysis: the player's own skill and luck, how others did, and where they parted.

import { asAnyone, mine } from "../../shared/client/player.js";
import { afterMidnight, whenMade } from "../../shared/client/waiting.js";
import { miniHand } from "../../shared/render/cards.js";
import { el, fill, listed, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { topCard } from "../../shared/render/moves.js";
import { splitLines } from "../../shared/render/splits.js";
import { button } from "../../shared/ui/forms.js";
import { countdown, page, panel } from "../../shared/ui/page.js";
import { go } from "../../shared/ui/router.js";
import { dayName } from "../screens/calendar.js";
import { startDaily } from "../screens/starting.js";
import { fieldPanel, roundsPanel } from "./field.js";
import { skillPanel } from "./skill.js";

/** @import { Visit } from "../../shared/ui/router.js" */

const SPLITS_AT_FIRST = 3;

/**
 * @param {Api.DayAnalysis} analysis
 * @param {string} [own] The id of the player's own attempt.
 */
function parPanel({ par, attempts }, own) {
  const result = `${par.won ? "won with" : "lost, with"} ${plural(par.score, "point")} in ${plural(par.rounds, "round")}`;
  const pair = own ? `a=${own}&b=${par.match}` : `a=${par.match}`;
  return panel(
    "The Expert bot’s result",
    el(
      "p",
      null,
      `It played the same deals from your seat, under the name Par, and ${result}. `,
      attempts > 0 && `${par.beaten_by} of ${plural(attempts, "player")} did better.`,
    ),
    el(
      ".actions",
      null,
      el("a.btn", { href: `/replays/${par.match}` }, icon("play"), "Replay it"),
      el("a.btn", { href: `/replays/compare?${pair}` }, own ? "Compare with mine" : "Compare"),
    ),
  );
}

/** @param {Api.DayAnalysis} analysis */
function splitsPanel({ date, splits, seats }) {
  /**
   * @param {Api.DaySplit} split
   * @param {number} place
   */
  function article(split, place) {
    const { top, colour, hand, cards, drawn } = split.table;
    const rivals = listed(seats.slice(1).map((name, seat) => `${name} ${cards[seat + 1]}`));
    /**
     * @param {string} label
     * @param {Dom.Child} shown
     */
    const labelled = (label, shown) => el("div", null, el("p.muted.small", null, label), shown);
    return el(
      "article.stack.split",
      { hidden: place >= SPLITS_AT_FIRST, tabindex: -1 },
      el("h3", null, `Round ${split.round}: ${plural(split.attempts, "player")} had this choice`),
      el(
        ".position",
        null,
        labelled("Top card", topCard(top, colour)),
        labelled(drawn ? "The hand, after drawing" : "The hand", miniHand(hand)),
      ),
      el("p.muted.small", null, `Cards held: ${rivals}.`),
      splitLines(split, "You"),
    );
  }
  const articles = splits.map(article);
  const more = button("", showAll, `Show all ${splits.length}`);
  function showAll() {
    for (const each of articles) each.hidden = false;
    more.remove();
    articles[SPLITS_AT_FIRST].focus();
  }
  const words = splits.length
    ? "What followed is how this one deal went. It does not prove which move was better."
    : "No two players chose differently in the same position.";
  return panel(
    "Where players chose differently",
    splits.length > 0 &&
      el(
        "a.btn",
        { href: `/replays/retry?day=${date}` },
        icon("bolt"),
        "Try these choices yourself",
      ),
    el("p.muted.small", null, words),
    articles,
    splits.length > SPLITS_AT_FIRST && more,
  );
}

/** @param {Visit & { date: string }} visit */
export async function analysisScreen({ date, signal, show }) {
  const day = await asAnyone("GET", `/daily/${date}?limit=1`);
  /** @param {Dom.Child} content */
  const framed = (content) =>
    page("The day’s analysis", [el("p.muted.day-name", null, dayName(day.date)), content], {
      wide: true,
      back: `#/daily/${day.date}`,
    });
  const progress = el("progress", { "aria-label": "Attempts read" });
  const status = el("p.muted", { role: "status" });
  /** @param {Api.PendingAnalysis} pending */
  function onPending({ read, attempts }) {
    if (!progress.isConnected) show(framed(panel(null, progress, status)));
    if (read) Object.assign(progress, { max: attempts, value: read });
    fill(status, `Working it out from ${plural(attempts, "ranked attempt")}.`);
  }

  if (day.sealed) {
    const words = [
      "It would spoil the deal, so it opens at midnight UTC, in ",
      countdown(day.ends_at),
      ".",
    ];
    afterMidnight(day.ends_at, () => go(`/daily/${day.date}/analysis`, { replace: true }), signal);
    return show(framed(panel("Sealed until the day ends", el("p.muted", null, words))));
  }

  const ask = () => asAnyone("GET", `/daily/${day.date}/analysis`);
  const [analysis, played] = await Promise.all([
    whenMade(ask, { signal, onPending }),
    mine(`/me/matches?daily=${day.date}&status=finished&limit=1`),
  ]);
  if (!analysis) return;

  // The first attempt is the only one made without knowing the deal. Failing that, the latest.
  const [first, latest] = [day.attempt, played?.results[0]];
  const own =
    first?.status === "finished"
      ? first
      : latest && { match: latest.id, score: latest.seats[0].score, unranked: latest.unranked };
  const hasField = analysis.attempts > 0;
  const nobody = panel(null, el("p.lead", null, "No person was ranked on this day."));
  const invitation = panel(
    null,
    el("p", null, "Play this day’s deals, and see how much of your result is the cards."),
    button(".btn-gold", () => startDaily(day.date), icon("cards"), "Play as practice"),
  );
  show(
    framed(
      el(
        ".columns.analysis",
        null,
        el(
          ".stack",
          null,
          own && skillPanel(own, signal),
          hasField ? fieldPanel(analysis, own) : nobody,
          !own && invitation,
          parPanel(analysis, own?.match),
        ),
        hasField && [splitsPanel(analysis), roundsPanel(analysis)],
      ),
    ),
  );
}
