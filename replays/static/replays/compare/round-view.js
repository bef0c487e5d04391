// One round of both attempts: two tables that step together, over the two lists of moves.

import { el, fill } from "../../shared/render/dom.js";
import { moveToken } from "../../shared/render/moves.js";
import { tell } from "../../shared/render/sentences.js";
import { createTable } from "../../shared/render/table.js";
import { glyphButton, replayPath } from "../parts.js";
import { onSwipe } from "../stage.js";
import { positionAfter } from "./rounds.js";

/**
 * @import { Reel } from "../reel.js"
 * @import { Attempt } from "./main.js"
 * @import { Move, Round, Side } from "./rounds.js"
 */

/**
 * @param {Reel} reel
 * @param {Move} move
 */
export function moveInWords(reel, { seq, end, command }) {
  const told = reel.events(seq, end).filter((event) => !event.minor);
  const words = told.map(tell).join(" ");
  return el("span.move", null, moveToken(command), el("span", null, words));
}

/** @param {Attempt} attempt */
function createBoard({ match, reel, seat, side, label, name }) {
  const stage = el(".board-table");
  const table = createTable(stage);
  const absent = el("p.empty", null, "This attempt had ended by then.");
  const link = el("a.small", { "aria-label": `Open the replay of attempt ${label}` }, "Replay");
  const head = el(
    ".attempt-name",
    null,
    el("span.side-label", null, label),
    el("h3.grow", null, name),
    link,
  );

  /**
   * @param {Side | null} played
   * @param {number} count
   */
  function draw(played, count) {
    [stage.hidden, link.hidden, absent.hidden] = [!played, !played, Boolean(played)];
    if (!played) return;
    const at = positionAfter(played, count);
    const view = reel.view(at);
    // Half a page has no room for every hand, and the replay has them all.
    const seats = view.seats.map((each, number) =>
      number === seat ? each : { ...each, hand: null },
    );
    table.draw({ ...view, seats }, { near: seat });
    link.href = replayPath(match.id, { at });
  }
  return { root: el(".board", { "data-side": side }, head, stage, absent), draw };
}

/**
 * @param {Attempt[]} attempts
 * @param {Round[]} rounds
 */
export function createRoundView(attempts, rounds) {
  const boards = attempts.map(createBoard);
  const picker = el(
    "select",
    { "aria-label": "Round", onchange: () => open(rounds[picker.selectedIndex], 0) },
    rounds.map(({ number }) => el("option", null, `Round ${number}`)),
  );
  const slider = el("input", {
    type: "range",
    min: 0,
    "aria-label": "Move",
    oninput: () => go(slider.valueAsNumber),
  });
  const place = el("span.place-in-round", { role: "status" });
  const moves = el("ol.move-pairs", { "aria-label": "The moves of both attempts" });
  const steps = [
    glyphButton("back", "Previous move", () => go(count - 1)),
    slider,
    glyphButton("next", "Next move", () => go(count + 1)),
  ];
  const tables = el(
    ".two.boards",
    null,
    boards.map((board) => board.root),
  );
  onSwipe(tables, (direction) => go(count + direction));
  const root = el(
    "section.panel.stack.round-view",
    { "aria-label": "Move by move", tabindex: -1, onkeydown },
    el(".round-controls", null, picker, place, el(".round-steps", null, steps)),
    tables,
    moves,
  );
  /** @type {Round} */
  let round;
  let count = 0;

  /** @param {Dom.Heard<KeyboardEvent>} event */
  function onkeydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey || event.metaKey || event.target.matches("input")) return;
    event.preventDefault();
    go(count + step);
  }

  /**
   * @param {unknown} _
   * @param {number} index
   */
  function pair(_, index) {
    /** @param {Attempt} attempt */
    const cell = ({ reel, side }) => {
      const move = round.sides[side]?.moves[index];
      return move ? moveInWords(reel, move) : el("span");
    };
    const isShared = !round.sides.includes(null) && index < (round.partsAt ?? Infinity);
    const button = { type: "button", "data-shared": isShared, onclick: () => go(index + 1) };
    return el(
      "li",
      null,
      index === round.partsAt && el("p.parting-line", null, "They differ from here"),
      el("button.move-pair", button, el("span.move-number", null, index + 1), attempts.map(cell)),
    );
  }

  /** @param {number} wanted */
  function go(wanted) {
    count = Math.max(0, Math.min(round.length, wanted));
    slider.value = String(count);
    place.textContent = count ? `Move ${count} of ${round.length}` : "The deal";
    boards.forEach((board, side) => board.draw(round.sides[side], count));
    moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    moves.children[count - 1]?.lastElementChild.setAttribute("aria-current", "step");
    showCurrent();
  }

  function showCurrent() {
    const row = moves.querySelectorAll("li")[count - 1];
    const spare = row && Math.max(0, moves.clientHeight - row.offsetHeight);
    moves.scrollTop = row ? row.offsetTop - spare / 2 : 0;
  }
  new ResizeObserver(showCurrent).observe(moves);

  /**
   * @param {Round} chosen
   * @param {number} at
   */
  function open(chosen, at) {
    round = chosen;
    picker.selectedIndex = round.number - 1;
    slider.max = String(round.length);
    fill(moves, Array.from({ length: round.length }, pair));
    go(at);
  }

  return { root, open };
}
