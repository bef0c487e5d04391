// A review's verdicts in words and bars. The viewer and the retry of mistakes both show them.

import { asAnyone } from "../shared/client/player.js";
import { whenMade } from "../shared/client/waiting.js";
import { el } from "../shared/render/dom.js";
import { moveName, moveToken } from "../shared/render/moves.js";
import { seatName } from "../shared/render/sentences.js";
import { inTheme } from "../shared/render/theme.js";

const METHOD =
  "The review deals the cards that this seat could not see in many ways, and tries each move on " +
  "all of them. A chance could be out by the margin beside it, so a move counts as worse only " +
  "when the gap is beyond that.";
export const MARK_NAMES = { mistake: "mistake", inaccuracy: "slip" };
export const REVIEWING = "Trying every move that could have been made. It can take a minute.";

/**
 * @param {string} match
 * @param {number} seat
 * @param {AbortSignal} [signal]
 */
export const reviewOf = (match, seat, signal) =>
  whenMade(() => asAnyone("GET", `/matches/${match}/review?seat=${seat}`), { signal });

/**
 * The decisions that the review can tell from the best, with the costliest first.
 * @param {Api.Review} review
 */
export const mistakesIn = ({ decisions }) =>
  decisions.filter(({ mark }) => mark).sort((one, other) => other.loss - one.loss);

/** @param {number} chance */
export const percent = (chance) => `${Math.round(chance * 100)}%`;

/** @param {{ mark: Api.Decision["mark"] }} judged */
export const markChip = ({ mark }) => mark && el(`span.chip.mark-${mark}`, null, MARK_NAMES[mark]);

/**
 * @param {{ reason: string }} judged
 * @param {Api.SeatView[]} seats
 */
export const reasonFor = ({ reason }, seats) =>
  inTheme(reason).replace(/\bseat (\d)\b/g, (_, seat) => seatName(seats, seat));

/**
 * Every move's chance of winning the round. The margins show once the method is asked for.
 * @param {Api.Decision} decision
 * @param {Api.SeatView[]} seats
 */
export function alternativesTo({ alternatives }, seats, playedLabel = "played") {
  /** @param {Api.Alternative} alternative */
  function row({ move, win_chance: chance, uncertainty, played, mark }) {
    const bar = {
      "--chance": chance,
      "--low": Math.max(0, chance - uncertainty),
      "--high": Math.min(1, chance + uncertainty),
    };
    const margin = (uncertainty * 100).toFixed(uncertainty < 0.0095 ? 1 : 0);
    return el(
      played ? "li.is-played" : "li",
      null,
      moveToken(move),
      el(
        "span.grow",
        null,
        moveName(move, seats),
        !mark && el("span.chip.chip-sound", null, "good"),
        played && playedLabel && el("span.chip", null, playedLabel),
        el("span.chance-bar", bar),
      ),
      el("span.chance", null, percent(chance), el("small", null, ` ±${margin}`)),
    );
  }
  const about = "Each move’s chance of winning the round";
  return el(
    ".weighing",
    null,
    el("p.muted.small", { "aria-hidden": true }, `${about}:`),
    el("ol.alternatives", { "aria-label": about }, alternatives.map(row)),
    onRequest("How sure is this?", [METHOD]),
  );
}

/**
 * @param {string} question
 * @param {string[]} paragraphs
 */
export const onRequest = (question, paragraphs) =>
  el(
    "details.on-request",
    null,
    el("summary", null, question),
    paragraphs.map((words) => el("p.muted.small", null, words)),
  );
