// The field's results as a chart, and who won each round.

import { el, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { ordinal, percent } from "../../shared/render/splits.js";
import { panel } from "../../shared/ui/page.js";

/**
 * @param {Api.DayAnalysis} analysis
 * @param {{ score: number } | undefined} me
 */
function chart({ bands, par }, me) {
  const tallest = Math.max(...bands.map(({ attempts }) => attempts));
  /** @param {Api.ScoreBand} band */
  function column({ least, most, attempts }) {
    /** @param {{ score: number } | null} result */
    const holds = (result) => result && result.score >= least && result.score <= (most ?? Infinity);
    const range = most === null ? "Won" : `${least} to ${most} points`;
    const among = [holds(me) && "You are here.", holds(par) && "Par is here."];
    const words = [`${range}: ${plural(attempts, "player")}.`, ...among].filter(Boolean).join(" ");
    return el(
      `li.band${holds(me) ? ".is-mine" : ""}${most === null ? ".is-won" : ""}`,
      { title: words, "--height": attempts / tallest },
      el("span.visually-hidden", null, words),
      el(
        "span.band-stack",
        { "aria-hidden": true },
        holds(me) && el("span.band-mark.is-mine", null, "You"),
        holds(par) && el("span.band-mark", null, "Par"),
        attempts > 0 && attempts,
        el("span.band-bar"),
      ),
      el("span.band-label", { "aria-hidden": true }, most === null ? "Won" : least),
    );
  }
  return el("ol.bands", { "aria-label": "Players by score" }, bands.map(column));
}

/**
 * `own` is the player's attempt, which has its place in the chart even if it is not in the field.
 * @param {Api.DayAnalysis} analysis
 * @param {{ score: number } | undefined} own
 */
export function fieldPanel(analysis, own) {
  const { attempts, bands, me, winner } = analysis;
  return panel(
    own ? "How everyone did" : null,
    el(
      own ? "p" : "p.lead",
      null,
      me &&
        el(
          "strong",
          null,
          `You came ${ordinal(me.rank)} of ${attempts}, with ${plural(me.score, "point")}. `,
        ),
      !me && own && `You scored ${plural(own.score, "point")}, outside the standings. `,
      `${bands.at(-1).attempts} of ${plural(attempts, "player")} beat the bots.`,
    ),
    chart(analysis, me ?? own),
    el("p.muted.small", null, "Players by final score. Par is the Expert bot, on the same deals."),
    winner &&
      el(
        "a.btn.winners-replay",
        { href: `/replays/${winner.match}` },
        icon("trophy"),
        el("span", null, "Replay the winner, ", el("bdi", null, winner.player.name)),
      ),
  );
}

/** @param {Api.DayAnalysis} analysis */
export function roundsPanel({ rounds, seats, me }) {
  const names = ["Player", ...seats.slice(1)];
  /** @param {Api.FieldRound} round */
  function row({ round, attempts, wins, mine, par }) {
    /**
     * @param {number} count
     * @param {number} seat
     */
    const cell = (count, seat) =>
      el(
        seat === mine ? "td.is-mine" : "td",
        { "--share": count / attempts, title: `${percent(count / attempts)} of ${attempts}` },
        count,
        seat === par && [
          el("sup", { "aria-hidden": true }, "P"),
          aside("as in the Expert bot’s match"),
        ],
        seat === mine && aside("as in your attempt"),
      );
    const played = el("td.muted", null, attempts);
    return el("tr", null, el("th", { scope: "row" }, round), wins.map(cell), played);
  }
  /** @param {string} words */
  const aside = (words) => el("span.visually-hidden", null, `, ${words}`);
  const head = ["Round", ...names, "Played"].map((name) => el("th", { scope: "col" }, name));
  return el(
    "details.panel.on-request",
    null,
    el("summary", null, "Who won each round"),
    el(
      "table.round-wins",
      null,
      el("thead", null, el("tr", null, head)),
      el("tbody", null, rounds.map(row)),
    ),
    el(
      "p.muted.small",
      null,
      "Each figure is how many players saw that seat win. P marks the winner in the Expert bot’s match",
      me ? ", and a gold ring the winner in yours." : ".",
    ),
  );
}
