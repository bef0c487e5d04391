// The review of one seat: its costliest decisions, and the alternatives to the one on the table.

import { pause } from "../../shared/client/api.js";
import { asAnyone } from "../../shared/client/player.js";
import { el, fill, plural } from "../../shared/render/dom.js";
import { moveName, moveToken } from "../../shared/render/moves.js";
import { seatName } from "../../shared/render/sentences.js";
import { inTheme } from "../../shared/render/theme.js";
import { keepingFocus } from "../../shared/ui/forms.js";
import { complain, explain } from "../../shared/ui/notices.js";
import { glyph, glyphButton } from "../parts.js";
import { beyond } from "../reel.js";
import { offerBranch } from "./branch.js";

/**
 * @import { Replay } from "./replay.js"
 */

const ASK_AGAIN_MS = 1000;
const METHOD =
  "Each chance is of winning the round, estimated from what this seat could know then. " +
  "A move is marked only when the gap is beyond the noise.";

/** @param {number} chance */
const percent = (chance) => `${Math.round(chance * 100)}%`;
/** @param {number} chance */
const inPoints = (chance) => (chance * 100).toFixed(chance < 0.0095 ? 1 : 0);
/** @param {Api.Decision} decision */
const markChip = ({ mark }) => mark && el(`span.chip.mark-${mark}`, null, mark);

/**
 * @param {Replay} replay
 * @param {string | null} seatInLink
 */
export function createReview(replay, seatInLink) {
  const seats = replay.match.seats;
  const picker = el(
    "select",
    { "aria-label": "Seat to review", onchange: load },
    seats.map((_, seat) => el("option", { value: seat }, `${seatName(seats, seat)}’s decisions`)),
  );
  const [overview, current] = [el(".stack"), el(".decision")];
  const [earlier, later] = [-1, 1].map((way) =>
    glyphButton(way < 0 ? "up" : "down", `${way < 0 ? "Previous" : "Next"} decision`, () =>
      visit(neighbour(way)),
    ),
  );
  const head = el(".review-head", null, picker, earlier, later);
  const root = el(".panel-body.stack", null, head, overview, current);
  let asking = 0;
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
    const mine = (asking += 1);
    if (replay.review) replay.setReview(null);
    const waiting =
      "Trying every move that this seat could have made. A long match can take a minute.";
    fill(
      overview,
      el("progress", { "aria-label": "Reviewing" }),
      el("p.muted", { role: "status" }, waiting),
    );
    try {
      while (mine === asking) {
        const answer = await asAnyone(
          "GET",
          `/matches/${replay.match.id}/review?seat=${picker.value}`,
        );
        if ("decisions" in answer && mine === asking) return replay.setReview(answer);
        await pause(ASK_AGAIN_MS);
      }
    } catch (error) {
      if (mine !== asking) return;
      fill(
        overview,
        el("p.error", { role: "alert" }, explain(error)),
        el("button.btn", { type: "button", onclick: load }, "Try again"),
      );
    }
  }

  /** @param {Api.Decision} decision */
  function costlyRow(decision) {
    const { at, round, played, loss, win_chance: chance } = decision;
    const open = () => {
      visit(at);
      current.scrollIntoView({ block: "nearest" });
    };
    const cost = `Round ${round} · ${percent(chance)}, best ${percent(chance + loss)}`;
    const words = el(
      "span.grow",
      null,
      el("strong", null, moveName(played, seats)),
      el("small", null, cost),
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
    const { decisions, costliest, truncated } = replay.review;
    /** @param {Api.Decision["mark"]} wanted */
    const count = (wanted) => decisions.filter(({ mark }) => mark === wanted).length;
    const tally = [
      plural(decisions.length, "decision"),
      plural(count("mistake"), "mistake"),
      plural(count("inaccuracy"), "inaccuracy", "inaccuracies"),
    ];
    const rows = costliest.map((seq) =>
      costlyRow(decisions.find((decision) => decision.seq === seq)),
    );
    fill(
      overview,
      el(
        "p.muted.small",
        { role: "status" },
        tally.join(" · "),
        truncated && ". The match is too long for its last decisions to be reviewed.",
      ),
      rows.length > 0 &&
        el("div", null, el("h2", null, "Costliest decisions"), el("ol.costliest", null, rows)),
      !rows.length &&
        el(
          "p",
          null,
          decisions.length
            ? "No better move was found at any point."
            : "This seat never had a choice of moves.",
        ),
    );
  }

  /** @param {Api.Alternative} alternative */
  function alternativeRow({ move, win_chance: chance, uncertainty, played }) {
    const bar = {
      "--chance": chance,
      "--low": Math.max(0, chance - uncertainty),
      "--high": Math.min(1, chance + uncertainty),
    };
    return el(
      played ? "li.is-played" : "li",
      null,
      moveToken(move),
      el(
        "span.grow",
        null,
        moveName(move, seats),
        played && el("span.chip", null, "played"),
        el("span.chance-bar", bar),
      ),
      el("span.chance", null, percent(chance), el("small", null, ` ±${inPoints(uncertainty)}`)),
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

  function drawCurrent() {
    const decision = decisionNow();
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
        el(
          "p.muted.small",
          null,
          "Choose a decision, or step to one, to see the alternatives. ",
          METHOD,
        ),
      );
    const retry = {
      type: "button",
      "data-key": "retry",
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
        el(
          "p",
          null,
          inTheme(decision.reason).replace(/\bseat (\d)\b/g, (_, seat) => seatName(seats, seat)),
        ),
        el("button.btn.btn-small.btn-gold", retry, glyph("fork"), "Play on from this decision"),
        el(
          "ol.alternatives",
          { "aria-label": "Alternatives, with the chance of winning the round" },
          decision.alternatives.map(alternativeRow),
        ),
        el("p.muted.small", null, METHOD),
      ),
    );
  }

  function onShow() {
    head.hidden = !replay.isOpen;
    if (!replay.isOpen) {
      const until = replay.match.daily
        ? "it has ended and its day has ended in UTC"
        : "it has ended";
      return fill(overview, el("p.empty", null, `A match can be reviewed once ${until}.`));
    }
    if (asking) return;
    picker.value = seats.some((_, seat) => String(seat) === seatInLink)
      ? seatInLink
      : String(replay.nearSeat);
    load();
  }

  replay.on("review", () => {
    shown = undefined;
    if (replay.review) drawOverview();
  });
  replay.watch("cursor review", drawCurrent);
  replay.on("match", () => root.hidden || onShow());
  return { root, onShow };
}
