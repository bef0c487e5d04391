// The review of one seat: its costliest decisions, and the alternatives to the one on the table.

import { asAnyone } from "../../shared/client/player.js";
import { whenMade } from "../../shared/client/waiting.js";
import { el, fill, plural, sentences } from "../../shared/render/dom.js";
import { moveName, moveToken } from "../../shared/render/moves.js";
import { seatName } from "../../shared/render/sentences.js";
import { skillMethod, skillSentence } from "../../shared/render/skill.js";
import { keepingFocus } from "../../shared/ui/forms.js";
import { complain, explain } from "../../shared/ui/notices.js";
import {
  alternativesTo,
  markChip,
  mistakesIn,
  onRequest,
  percent,
  REVIEWING,
  reasonFor,
  reviewOf,
} from "../judging.js";
import { glyph, glyphButton, replayPath } from "../parts.js";
import { beyond } from "../reel.js";
import { offerBranch } from "./branch.js";

/** @import { Replay } from "./replay.js" */

const COSTLIEST = 3;

/** @param {Api.Review} review */
function tally({ decisions, truncated }) {
  /** @param {Api.Decision["mark"]} wanted */
  const count = (wanted) => decisions.filter(({ mark }) => mark === wanted).length;
  const [mistakes, slips] = [count("mistake"), count("inaccuracy")];
  const found = [mistakes && plural(mistakes, "mistake"), slips && plural(slips, "smaller slip")];
  const what = found.filter(Boolean).join(" and ") || "no clear mistake";
  return sentences(
    decisions.length
      ? `The review found ${what} in ${plural(decisions.length, "decision")}.`
      : "This seat never had a choice of moves.",
    truncated && "The match is too long for its last decisions to be reviewed.",
  );
}

/**
 * `note` says, beside the table, what the review makes of the decision on it.
 * @param {Replay} replay
 * @param {string | null} seatInLink
 * @param {boolean} seeksMistake Whether to go to the costliest, once the review is made.
 * @param {() => void} openPanel
 */
export function createReview(replay, seatInLink, seeksMistake, openPanel) {
  const { seats, id } = replay.match;
  const picker = el(
    "select",
    { "aria-label": "Seat to review", onchange: load },
    seats.map((_, seat) => el("option", { value: seat }, `${seatName(seats, seat)}’s decisions`)),
  );
  const [lead, overview, current] = [el(".stack"), el(".stack"), el(".decision")];
  const note = el(".caption-note", { role: "status" });
  const [earlier, later] = [-1, 1].map((way) =>
    glyphButton(way < 0 ? "up" : "down", `${way < 0 ? "Previous" : "Next"} decision`, () =>
      visit(neighbour(way)),
    ),
  );
  const head = el(".review-head", null, picker, earlier, later);
  const root = el(".panel-body.stack", null, head, lead, overview, current);
  /** @type {AbortController | null} */
  let asking = null;
  /** @type {Api.Decision | null | undefined} */
  let shown;

  /** @param {number} way */
  const neighbour = (way) =>
    beyond(replay.review?.decisions.map(({ at }) => at) ?? [], replay.seq, way);

  /**
   * A decision is judged by what its seat knew, so that is how the table shows it.
   * @param {number} at
   */
  function visit(at) {
    if (at === undefined) return;
    replay.go(at);
    replay.lookThrough(String(replay.review.seat)).catch(complain);
  }

  async function load() {
    asking?.abort();
    asking = new AbortController();
    const [{ signal }, seat] = [asking, Number(picker.value)];
    if (replay.review) replay.setReview(null);
    fill(lead);
    fill(
      overview,
      el("progress", { "aria-label": "Reviewing" }),
      el("p.muted", { role: "status" }, REVIEWING),
    );
    if (seeksMistake) fill(note, el("p", null, "Looking for the costliest move. ", REVIEWING));
    try {
      const review = await reviewOf(id, seat, signal);
      if (!review) return;
      const [wasSought, [costliest]] = [seeksMistake, mistakesIn(review)];
      seeksMistake = false;
      replay.setReview(review);
      if (wasSought && costliest) visit(costliest.at);
      else if (wasSought) openPanel();
      await drawLead(seat, signal);
      if (wasSought && costliest) current.querySelector("p")?.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (signal.aborted) return;
      if (seeksMistake) openPanel();
      fill(note);
      fill(
        replay.review ? lead : overview,
        el("p.error", { role: "alert" }, explain(error)),
        el("button.btn", { type: "button", onclick: load }, "Try again"),
      );
    }
  }

  /**
   * @param {number} seat
   * @param {AbortSignal} signal
   */
  async function drawLead(seat, signal) {
    const ask = () => asAnyone("GET", `/matches/${id}/skill?seat=${seat}`);
    const parts = await whenMade(ask, { signal });
    if (!parts) return;
    const isOwn = String(replay.match.my_seats) === String(seat);
    const method = skillMethod(parts);
    fill(
      lead,
      el("p.review-lead", null, skillSentence(parts, isOwn ? undefined : seats[seat].name)),
      method.length > 0 && onRequest("How is that worked out?", method),
    );
  }

  /** @param {Api.Decision} decision */
  function costlyRow(decision) {
    const { at, round, played, alternatives, win_chance: chance } = decision;
    const open = () => {
      visit(at);
      current.scrollIntoView({ block: "nearest" });
    };
    const fall = `from ${percent(alternatives[0].win_chance)} to ${percent(chance)}`;
    const words = el(
      "span.grow",
      null,
      el("strong", null, moveName(played, seats)),
      el("small", null, `It cut the chance of winning round ${round} ${fall}.`),
    );
    return el(
      "li",
      null,
      el(
        "button.costly",
        { type: "button", "data-at": at, onclick: open },
        moveToken(played),
        words,
        markChip(decision),
      ),
    );
  }

  function drawOverview() {
    const { review } = replay;
    const mistakes = mistakesIn(review);
    const retry = { href: replayPath(`${id}/retry`, { seat: review.seat }) };
    const whose = replay.match.my_seats.includes(review.seat) ? "my" : "these";
    fill(
      overview,
      el("p.small", { role: "status" }, tally(review)),
      mistakes.some(({ by }) => by === "player" || seats[review.seat].kind === "bot") &&
        el("a.btn.btn-small.btn-gold", retry, `Retry ${whose} mistakes`),
      mistakes.length > 0 &&
        el(
          "div",
          null,
          el("h2", null, "Costliest decisions"),
          el("ol.costliest", null, mistakes.slice(0, COSTLIEST).map(costlyRow)),
        ),
    );
  }

  /** The decision about to be made, or else the one whose move is being shown. */
  function decisionNow() {
    const decisions = replay.review?.decisions ?? [];
    const [first] = replay.reel.commandAt(replay.seq);
    return (
      decisions.find(({ at }) => at === replay.seq) ??
      decisions.find(({ seq }) => seq === first) ??
      null
    );
  }

  /** @param {Api.Decision | null} decision */
  function drawNote(decision) {
    if (seeksMistake) return;
    if (!decision?.mark || decision.at !== replay.seq) return fill(note);
    const mistakes = mistakesIn(replay.review);
    const next = mistakes[(mistakes.indexOf(decision) + 1) % mistakes.length];
    const move = `${seatName(seats, replay.review.seat)} chose ${moveName(decision.played, seats)}.`;
    keepingFocus(note, () =>
      fill(
        note,
        el(
          "p",
          null,
          markChip(decision),
          el("strong", null, ` ${move} `),
          reasonFor(decision, seats),
        ),
        next !== decision && glyphButton("down", "Next mistake", () => visit(next.at)),
      ),
    );
  }

  function drawCurrent() {
    const decision = decisionNow();
    drawNote(decision);
    earlier.ariaDisabled = String(neighbour(-1) === undefined);
    later.ariaDisabled = String(neighbour(1) === undefined);
    current.hidden = !replay.review;
    if (decision === shown) return;
    shown = decision;
    for (const row of overview.querySelectorAll(".costly"))
      row.ariaCurrent = Number(row.dataset.at) === decision?.at ? "step" : null;
    if (!decision)
      return fill(
        current,
        el("p.muted.small", null, "Choose a decision, or step to one, to see the other moves."),
      );
    const playOn = {
      type: "button",
      "data-key": "play-on",
      onclick: () => offerBranch(replay, decision.at, replay.review.seat),
    };
    keepingFocus(current, () =>
      fill(
        current,
        el(
          ".row",
          null,
          el("h2.grow", null, `Round ${decision.round}: ${moveName(decision.played, seats)}`),
          markChip(decision),
        ),
        el("p", null, reasonFor(decision, seats)),
        alternativesTo(decision, seats),
        el("button.btn.btn-small", playOn, glyph("fork"), "Play on from this decision"),
      ),
    );
  }

  function onShow() {
    head.hidden = !replay.isOpen;
    if (!replay.isOpen) {
      const until = replay.match.daily
        ? "it has ended and its day has ended in UTC"
        : "it has ended";
      if (seeksMistake) openPanelOnce();
      return fill(overview, el("p.empty", null, `A match can be reviewed once ${until}.`));
    }
    if (asking) return;
    picker.value = seats.some((_, seat) => String(seat) === seatInLink)
      ? seatInLink
      : String(replay.nearSeat);
    load();
  }

  function openPanelOnce() {
    seeksMistake = false;
    openPanel();
  }

  replay.on("review", () => {
    shown = undefined;
    if (replay.review) drawOverview();
  });
  // Someone who has begun to look about is not to be carried off.
  replay.on("cursor line", () => (seeksMistake = false));
  replay.watch("cursor review line", drawCurrent);
  replay.on("match", () => root.hidden || onShow());
  return { root, note, onShow };
}
