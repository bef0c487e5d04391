// Leads through some decisions, one at a time. The answer is not in the page until a move is chosen.

import { el, fill, plural, sentences } from "../../shared/render/dom.js";
import { moveName } from "../../shared/render/moves.js";
import { seatName, tell } from "../../shared/render/sentences.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { clearToast, explain } from "../../shared/ui/notices.js";
import { chooseCard, howToChoose, isSameChoice, moveButtons, spellMoves } from "../choosing.js";
import { alternativesTo, percent, REVIEWING, reasonFor } from "../judging.js";
import { backLink, glyphButton, replayPath, show, showNotice } from "../parts.js";
import { createStage } from "../stage.js";
import { decisionOf, framesOf } from "./puzzles.js";

/**
 * @import { Puzzle } from "./puzzles.js"
 * @typedef {{ move: Api.LegalMove, isRight: boolean | null }} Answer
 * @typedef {{ title: string, home: string, homeName: string, own: boolean }} Setting
 */

/**
 * @param {string} label
 * @param {() => void} onclick
 */
const action = (label, onclick, classes = "") =>
  el(`button.btn.btn-small${classes}`, { type: "button", onclick }, label);

/**
 * How `move` compares with the best, and why.
 * @param {Api.Decision} decision
 * @param {Api.Alternative} chosen
 * @param {Api.SeatView[]} seats
 */
function comparison({ alternatives }, chosen, seats) {
  const [best] = alternatives;
  if (chosen.mark) {
    const chances = `${percent(best.win_chance)}, against ${percent(chosen.win_chance)}`;
    return `${reasonFor(chosen, seats)} Its chance in the round is ${chances}.`;
  }
  if (alternatives.every(({ mark }) => !mark))
    return "No move here is clearly better than another.";
  return chosen === best
    ? ""
    : `It is as good as ${moveName(best.move, seats)}, or too close to tell.`;
}

/**
 * What was done at the time. After a right answer, it says why that fell short.
 * @param {Puzzle} puzzle
 * @param {Api.LegalMove} move
 * @param {Api.Decision | undefined} decision
 * @param {Api.SeatView[]} seats
 * @param {string} who
 */
function atTheTime({ played, split }, move, decision, seats, who) {
  /** @param {Api.LegalMove} wanted */
  const judged = (wanted) => decision?.alternatives.find((each) => isSameChoice(each.move, wanted));
  const alike = split?.lines.find((line) => isSameChoice(line.move, move))?.attempts ?? 0;
  const isRepeat = played && isSameChoice(played, move);
  const fellShort = played && !judged(move)?.mark && judged(played)?.mark && judged(played);
  return sentences(
    split && `${alike} of ${plural(split.attempts, "player")} chose as you did.`,
    played && `In the match ${who} chose ${isRepeat ? "the same" : moveName(played, seats)}.`,
    fellShort && reasonFor(fellShort, seats),
  );
}

/**
 * The answers are kept in the browser's history, so they outlast a reload or a look at a what-if.
 * @param {Puzzle[]} puzzles
 * @param {Setting} setting
 */
export function showRetry(puzzles, { title, home, homeName, own }) {
  /** @type {{ step: number, answers: Answer[] }} */
  const progress = history.state ?? { step: 0, answers: [] };
  const save = () => history.replaceState(progress, "");
  const stage = createStage((card) => view && chooseCard(view, card, answer));
  const place = el("p.subtitle");
  const [words, actions] = [el(".retry-words", { role: "status", tabindex: 0 }), el(".line-moves")];
  const head = el(
    "header.viewer-head",
    null,
    el(
      ".viewer-title",
      null,
      backLink(home),
      el(".titles", null, el("h1", null, title), place),
      glyphButton("list", "The round so far", showRound),
    ),
  );
  const root = el(
    ".viewer.retry",
    null,
    head,
    stage.root,
    el(".retry-panel", null, words, actions),
  );
  /** @type {Api.Frame[]} */
  let frames = [];
  /** The position, while it waits for a move. @type {Api.View | null} */
  let view = null;

  /** @param {Api.Frame} frame */
  const told = ({ event }) => tell(event);
  const worthTelling = () => frames.filter(({ event }) => !event.minor);

  const skip = () => action("Skip", () => open(progress.step + 1), ".btn-quiet");

  function showRound() {
    const rows = worthTelling().map((frame) => el("li", null, told(frame)));
    const list = el("ol.round-so-far", { tabindex: 0, "aria-label": "Moves" }, rows);
    openDialog("The round so far", list);
    list.scrollTop = list.scrollHeight;
  }

  /** @param {() => Promise<void>} work */
  async function trying(work) {
    try {
      await work();
    } catch (error) {
      fill(words, el("p.error", null, explain(error)));
      fill(
        actions,
        action("Try again", () => trying(work)),
      );
    }
  }

  /** @param {number} step */
  function open(step) {
    progress.step = step;
    save();
    if (step >= puzzles.length) return showScore();
    if (!root.isConnected) show(title, root);
    view = null;
    fill(words);
    fill(actions);
    trying(async () => {
      const puzzle = puzzles[step];
      decisionOf(puzzle).catch(() => {}); // so that it is made meanwhile. An answer asks again.
      frames = await framesOf(puzzle, own);
      const now = frames.at(-1).view;
      place.textContent = `${step + 1} of ${puzzles.length} · Round ${now.round}`;
      const seats = now.seats.map((seat, n) =>
        own && n === now.seat ? { ...seat, name: "You" } : seat,
      );
      view = { ...now, seats };
      stage.draw(view);
      if (progress.answers[step]) return answer(progress.answers[step].move);
      const lastMove = frames.findLast(({ event }) => event.data.command)?.event.seq ?? 0;
      const recent = worthTelling().filter(({ event }) => event.seq >= lastMove);
      fill(
        words,
        el("p.muted", null, recent.map(told).join(" ")),
        el("p", null, el("strong", null, "What is the best move? "), howToChoose(view)),
      );
      fill(actions, moveButtons(view, answer), skip());
    });
  }

  /** @param {Api.LegalMove} move */
  function answer(move) {
    const [{ step }, asked] = [progress, view];
    if (!asked) return;
    const [puzzle, { seats }] = [puzzles[step], asked];
    view = null;
    clearToast();
    stage.draw({ ...asked, legal: move.card ? [move] : [] });
    fill(words, el("p.muted", null, REVIEWING)).focus(); // its button is about to go
    fill(actions, skip());
    trying(async () => {
      const decision = await decisionOf(puzzle);
      if (step !== progress.step) return;
      const chosen = decision?.alternatives.find((each) => isSameChoice(each.move, move));
      const isRight = chosen ? !chosen.mark : null;
      progress.answers[step] = { move, isRight };
      save();
      const name = moveName(move, seats);
      const verdict = !chosen
        ? el("strong", null, `The review does not reach this far, to judge ${name}.`)
        : isRight
          ? el("strong.is-right", null, `Right: ${name}.`)
          : el("strong.is-wrong", null, `Not the best: ${name}.`);
      const who = own ? "you" : seatName(seats, puzzle.seat);
      fill(
        words,
        el("p", null, verdict, " ", chosen && comparison(decision, chosen, seats)),
        el("p.muted", null, atTheTime(puzzle, move, decision, seats, who)),
      );
      const weigh = () =>
        openDialog("Every move", alternativesTo(decision, seats, puzzle.split ? "" : "played"));
      const line = { at: puzzle.at, seat: puzzle.seat, line: spellMoves([move]) };
      fill(
        actions,
        decision && action("Every move", weigh),
        el("a.btn.btn-small", { href: replayPath(puzzle.match, line) }, "Play it out"),
        action(step + 1 < puzzles.length ? "Next" : "Finish", () => open(step + 1), ".btn-gold"),
      );
    });
  }

  function showScore() {
    const right = progress.answers.filter((each) => each?.isRight).length;
    function again() {
      progress.answers = [];
      open(0);
    }
    showNotice(
      right === puzzles.length ? "trophy" : "cards",
      `You got ${right} of ${puzzles.length} right`,
      el("p.muted", null, "A move is right if the review cannot tell it from the best."),
      el("a.btn.btn-gold", { href: home }, homeName),
      el("button.btn", { type: "button", onclick: again }, "Go through them again"),
      el("a.btn.btn-quiet", { href: "/" }, "Home"),
    );
  }

  open(progress.step);
}
