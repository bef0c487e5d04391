// The page at /replays/compare?a=ID&b=ID: two attempts at the same deals, side by side.

import { asAnyone } from "../../shared/client/player.js";
import { miniHand } from "../../shared/render/cards.js";
import { el, listed, plural } from "../../shared/render/dom.js";
import { isPar, playerAt, tags } from "../../shared/render/identity.js";
import { topCard } from "../../shared/render/moves.js";
import { endingName, OUTCOME_NAMES, standInShare } from "../../shared/render/outcomes.js";
import { avatar } from "../../shared/render/seats.js";
import { seatName } from "../../shared/render/sentences.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { button } from "../../shared/ui/forms.js";
import {
  backLink,
  dayName,
  glyph,
  homeLink,
  mainSeat,
  replayPath,
  show,
  showFailure,
  showLoading,
  showNotice,
} from "../parts.js";
import { Reel } from "../reel.js";
import { listChoices } from "./choosing.js";
import { createRoundView, moveInWords } from "./round-view.js";
import { pairRounds, positionAfter } from "./rounds.js";

/**
 * @import { Round } from "./rounds.js"
 * @typedef {ReturnType<typeof attemptOf>} Attempt
 * @typedef {(round: Round, count?: number) => void} Open
 */

const asked = new URLSearchParams(location.search);
const ids = ["a", "b"].map((name) => asked.get(name)?.trim().toLowerCase() ?? "");

/**
 * A branch and its parent are both told by the seat that was taken in the branch.
 * @param {Api.View[]} matches
 * @param {number} side
 */
function seatOf(matches, side) {
  const [match, other] = [matches[side], matches[1 - side]];
  return mainSeat(other.parent?.match === match.id ? other : match);
}

/**
 * @param {Api.View[]} matches
 * @param {Reel} reel
 * @param {number} side
 */
function attemptOf(matches, reel, side) {
  const [match, seat] = [matches[side], seatOf(matches, side)];
  return { match, reel, seat, side, name: seatName(match.seats, seat), label: "AB"[side] };
}

/**
 * @param {number} side
 * @param {string} match
 */
function pathWith(side, match) {
  const [a, b] = side ? [ids[0], match] : [match, ids[1]];
  return replayPath("compare", { a, b });
}

/** @param {Attempt} attempt */
async function offerOthers({ match, side, label }) {
  const closing = new AbortController();
  const choices = await listChoices(match.daily, ids, (id) => pathWith(side, id), closing.signal);
  const dialog = openDialog(`Choose attempt ${label}`, el(".stack.choices", null, choices));
  dialog.closed.then(() => closing.abort());
}

/** @param {Api.View} match */
async function showChoices({ id, daily, seats }) {
  const title = "Compare with which attempt?";
  const choices = await listChoices(daily, [id], (other) => pathWith(1, other));
  const about = [
    el("bdi", null, seats[0].name),
    `, ${plural(seats[0].score, "point")}, on ${dayName(daily)}`,
  ];
  const titles = el(".grow", null, el("h1", null, title), el("p.muted", null, about));
  const head = el("header.page-head", null, backLink(`/#/daily/${daily}`), titles);
  show(title, el(".page", null, head, el(".panel.stack.choices", null, choices)));
}

/** @param {Attempt} attempt */
function summary(attempt) {
  const { match, reel, seat, side, name, label } = attempt;
  const { outcome } = match.seats[seat];
  const notes = [endingName(match, seat), standInShare(match.seats[seat])].filter(Boolean);
  return el(
    "section.panel.attempt",
    { "data-side": side, "aria-label": `Attempt ${label}` },
    el(
      ".attempt-name",
      null,
      avatar(match.seats[seat], seat),
      el("h2", null, name),
      el("span.side-label", null, label),
    ),
    el("p.attempt-score", null, el("strong", null, match.seats[seat].score), " points"),
    el(
      ".row.chips",
      null,
      el(
        outcome === "win" ? "span.chip.chip-gold" : "span.chip",
        null,
        `${OUTCOME_NAMES[outcome] ?? "Still playing"} · ${plural(reel.deals.length, "round")}`,
      ),
      tags(playerAt(match.seats, seat)),
      notes.map((note) => el(match.voided ? "span.chip.chip-bad" : "span.chip", null, note)),
      match.practice && !isPar(match) && el("span.chip", null, "Practice"),
      isPar(match) && el("span.chip", null, "Expert bot"),
      match.my_seats.includes(seat) && el("span.chip", null, "Yours"),
    ),
    match.daily && button(".btn-small", () => offerOthers(attempt), `Change ${label}`),
  );
}

/**
 * @param {Attempt[]} attempts
 * @param {Round} round
 * @param {Open} open
 */
function firstDifference(attempts, round, open) {
  /** @param {...Dom.Child} content */
  const section = (...content) =>
    el("section.panel.stack.parting", null, el("h2", null, "Where they first differ"), content);
  if (!round) return section(el("p", null, "Nowhere: every move is the same in both."));
  const { number, sides, partsAt } = round;
  const { reel, seat } = attempts[0];
  const mover = (sides[0].moves[partsAt] ?? sides[1].moves[partsAt]).command.seat;
  const before = reel.view(positionAfter(sides[0], partsAt));
  const hand = before.seats[mover].hand;

  /** @param {Attempt} attempt */
  function choice({ match, reel: own, side, label, name }) {
    const move = sides[side].moves[partsAt];
    const href = replayPath(match.id, { at: positionAfter(sides[side], partsAt + 1) });
    return el(
      ".choice",
      { "data-side": side },
      el("span.side-label", null, label),
      move ? moveInWords(own, move) : el("p.muted", null, "No more moves were made."),
      el(
        "a.small",
        { href, "aria-label": `Replay from here: attempt ${label}, by ${name}` },
        "Replay from here",
      ),
    );
  }

  const holder = mover === seat ? "The player’s hand" : `${seatName(before.seats, mover)}’s hand`;
  /**
   * @param {string} label
   * @param {Dom.Child} shown
   */
  const cards = (label, shown) => el("div", null, el("p.muted.small", null, label), shown);
  return section(
    el(
      "p",
      null,
      `Round ${number}, move ${partsAt + 1}. `,
      el("span.muted", null, "Up to here the two matches are the same."),
    ),
    el(
      ".position",
      null,
      cards("Top card", topCard(before.top, before.colour)),
      hand && cards(holder, miniHand(hand)),
    ),
    el(".two", null, attempts.map(choice)),
    el(
      "button.btn.btn-small",
      { type: "button", onclick: () => open(round, partsAt + 1) },
      glyph("down"),
      "Step through both from here",
    ),
  );
}

/**
 * @param {Attempt[]} attempts
 * @param {Round[]} rounds
 * @param {Open} open
 */
function roundTable(attempts, rounds, open) {
  /**
   * @param {Attempt} attempt
   * @param {Round} round
   */
  function outcome({ match, seat, side }, round) {
    const played = round.sides[side];
    if (!played?.result) return el("td.muted", null, played ? "Not finished" : "Not played");
    const { winners, points, scores } = played.result;
    const who = listed(winners.map((winner) => seatName(match.seats, winner)));
    return el(
      winners.includes(seat) ? "td.is-won" : "td",
      null,
      `${who} +${points}`,
      el("small", null, `${scores[seat]} so far`),
    );
  }

  /** @param {Round} round */
  function parts({ sides, partsAt }) {
    if (sides.includes(null)) return "–";
    if (sides[0].first !== sides[1].first) return "Who starts";
    return partsAt === null ? "Never" : `Move ${partsAt + 1}`;
  }

  /** @param {Round} round */
  const row = (round) =>
    el(
      "tr",
      null,
      el(
        "th",
        { scope: "row" },
        el(
          "button.btn.btn-small",
          { type: "button", "aria-label": `Round ${round.number}`, onclick: () => open(round) },
          round.number,
        ),
      ),
      attempts.map((attempt) => outcome(attempt, round)),
      el("td.muted", null, parts(round)),
    );
  /** @param {Attempt} attempt */
  const column = ({ side, label, name }) =>
    el("th", { scope: "col", "data-side": side }, el("span.side-label", null, label), " ", name);
  const head = el(
    "tr",
    null,
    el("th", { scope: "col" }, "Round"),
    attempts.map(column),
    el("th", { scope: "col" }, "Differ at"),
  );
  const table = el(
    "table.by-round",
    null,
    el("thead", null, head),
    el("tbody", null, rounds.map(row)),
  );
  return el("section.panel.stack", null, el("h2", null, "Round by round"), table);
}

/**
 * @param {Attempt[]} attempts
 * @param {Round | undefined} parted
 */
function inShort(attempts, parted) {
  const isSameName = attempts[0].name === attempts[1].name;
  const [a, b] = attempts.map(({ match, seat, name, label }) => ({
    who: isSameName ? label : name,
    score: match.seats[seat].score,
  }));
  const scores =
    a.score === b.score
      ? `Both scored ${a.score}.`
      : `${a.who} scored ${a.score}, and ${b.who} ${b.score}.`;
  return parted
    ? `${scores} Their play first differs in round ${parted.number}.`
    : `${scores} No move differs.`;
}

/** @param {Attempt[]} attempts */
function showComparison(attempts) {
  const rounds = pairRounds(attempts.map(({ reel }) => reel));
  const parted = rounds.find(({ partsAt }) => partsAt !== null);
  const view = createRoundView(attempts, rounds);
  const { daily } = attempts[0].match;

  /** @param {Round} round */
  function open(round, count = (round.partsAt ?? -1) + 1) {
    view.open(round, count);
    view.root.scrollIntoView({ block: "nearest" });
    view.root.focus({ preventScroll: true });
  }

  const back = backLink(daily ? `/#/daily/${daily}` : replayPath(ids[0]));
  const titles = el(
    ".grow",
    null,
    el("h1", null, "Two attempts"),
    daily && el("p.muted", null, `Daily Match of ${dayName(daily)}`),
  );
  show(
    "Two attempts",
    el(
      ".page.compare",
      null,
      el("header.page-head", null, back, titles),
      el("p.compare-lead", null, inShort(attempts, parted)),
      el(".two", null, attempts.map(summary)),
      firstDifference(attempts, parted, open),
      el(".compare-rounds", null, roundTable(attempts, rounds, open), view.root),
    ),
  );
  view.open(parted ?? rounds[0], parted ? parted.partsAt + 1 : 0);
}

async function start() {
  /** @param {string} id */
  const isWhole = (id) => /^[0-9a-f-]{36}$/.test(id);
  if (isWhole(ids[0]) && !ids[1]) {
    const match = await asAnyone("GET", `/matches/${ids[0]}`);
    if (match.daily) return showChoices(match);
  }
  if (!ids.every(isWhole)) {
    const advice = el(
      "p.muted",
      null,
      "The address needs two matches’ ids, as a and b. The Daily Match archive makes such links.",
    );
    return showNotice(
      "help",
      "Choose two attempts",
      advice,
      el("a.btn.btn-gold", { href: "/#/daily" }, "Go to the archive"),
    );
  }
  const matches = await Promise.all(ids.map((id) => asAnyone("GET", `/matches/${id}`)));
  if (
    matches[0].seed_hash !== matches[1].seed_hash ||
    matches[0].seats.length !== matches[1].seats.length
  ) {
    const why = el(
      "p.muted",
      null,
      "Only matches with the same deals can be compared: two attempts at one day, or a match and one that was played on from it.",
    );
    const links = ids.map((id, side) =>
      el("a.btn", { href: replayPath(id) }, `Replay the ${side ? "second" : "first"}`),
    );
    return showNotice("cards", "These matches had different deals", why, links, homeLink());
  }
  const [progress, done] = [showLoading(matches[0].version + matches[1].version), [0, 0]];
  /**
   * @param {Api.View} match
   * @param {number} side
   */
  const load = async (match, side) => {
    /** @param {number} count */
    const note = (count) => progress((done[side] = count) + done[1 - side]);
    const reel = await new Reel().catchUp(
      match.id,
      match.seed ? "all" : String(match.seat ?? "none"),
      note,
    );
    return attemptOf(matches, reel, side);
  };
  showComparison(await Promise.all(matches.map(load)));
}

start().catch(showFailure);
