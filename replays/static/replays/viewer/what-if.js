// "What if?": how a line is begun from the table, and the controls that it has in place of playback.

import { el, fill, listed } from "../../shared/render/dom.js";
import { moveName } from "../../shared/render/moves.js";
import { seatName } from "../../shared/render/sentences.js";
import { clearToast, complainOfMove, toast } from "../../shared/ui/notices.js";
import { setOff } from "../../shared/ui/taps.js";
import { chooseCard, howToChoose, moveButtons } from "../choosing.js";
import { glyphButton } from "../parts.js";
import { copyLink } from "./address.js";

/**
 * @import { Line } from "./line.js"
 * @import { Replay } from "./replay.js"
 */

/**
 * @param {Line} line
 * @param {Api.LegalMove} move
 */
function make(line, move) {
  clearToast();
  line.make(move).catch(complainOfMove);
}

/**
 * A tap on the table tries that card, or draws, for the seat at the near edge.
 * @param {Replay} replay
 * @param {Api.Card | null} card
 */
export async function tryCard(replay, card) {
  const { line, nearSeat } = replay;
  if (line && !line.view.legal.length && !line.isOver) return line.skip();
  if (line) return chooseCard(line.view, card, (move) => make(line, move));
  if (!replay.isOpen) return toast("Other moves can be tried once this match is open.", "lock");
  replay.stop();
  const [, at] = replay.reel.commandAt(replay.seq);
  const isEnd = replay.reel.view(at).round !== replay.view.round;
  if (isEnd) return toast("The round is over here.", "help");
  const reel = await replay.reelOf(String(nearSeat));
  if (replay.line) return; // a second tap, while the first waited for the reel
  chooseCard(reel.view(at), card, (move) => make(replay.beginLine(reel, at), move));
}

/**
 * Begins at the nearest choice of the seat that is looked through, or else of the one on turn.
 * @param {Replay} replay
 */
export async function askWhatIf(replay) {
  if (replay.line || !replay.isOpen || !replay.source.isStored) return;
  replay.stop();
  const { seq, view } = replay;
  const reel = await replay.reelOf(String(view.seat ?? view.turn ?? replay.nearSeat));
  if (replay.line) return;
  const choices = reel.stops.move.filter((at) =>
    reel.view(at).legal.some(({ type }) => type !== "call"),
  );
  const at = choices.find((each) => each >= seq) ?? choices.at(-1);
  if (at) replay.beginLine(reel, at);
  else toast("This seat never had a move to make.", "help");
}

/**
 * What to do next in a line, or how it ended beside the real round.
 * @param {Line} line
 */
export function adviceFor({ view, real, at, seq, seat, made, isOver, realThrough }) {
  const { seats, legal, turn, round } = view;
  if (isOver) {
    if (seq <= realThrough) return "That is just what happened.";
    const result = real.view(real.roundAt(at)[1]).last_round;
    if (result?.round !== round) return "The real round was never finished.";
    const winners = listed(result.winners.map((each) => seatName(seats, each)));
    return `In the real match, ${winners} won it and scored ${result.points}.`;
  }
  if (!legal.length) return "";
  if (turn !== seat) return "Jump in with the glowing card, or let it go.";
  const task = howToChoose(view);
  const command = !made && at < real.length && real.event(at + 1).data.command;
  const isOwn = command?.seat === seat && legal.some(({ type }) => type === command.type);
  const move = isOwn && moveName(/** @type {Api.LegalMove} */ (command), seats);
  return move ? `${task} The real move was: ${move}.` : task;
}

/** @param {Replay} replay */
export function createLineControls(replay) {
  const ribbon = el("p.ribbon", { role: "status" });
  const moves = el(".line-moves");
  const takeBack = el(
    "button.btn.btn-small.repeats",
    { type: "button", onclick: () => replay.line.made && replay.line.go(replay.line.lastChoice) },
    "Take back",
  );
  const steps = [-1, 1].map((way) =>
    glyphButton(way < 0 ? "back" : "next", way < 0 ? "Step back" : "Step on", () =>
      replay.line.step(way),
    ),
  );
  const leave = { type: "button", onclick: () => replay.endLine() };
  const root = el(
    ".line-controls",
    null,
    el(".line-moves", null, moves, takeBack),
    el(
      ".line-steps",
      null,
      steps,
      glyphButton("link", "Copy a link to this what-if", () => copyLink(replay)),
      el("button.btn.btn-small.btn-gold", leave, "Back to the match"),
    ),
  );

  replay.watch("line", () => {
    const { line } = replay;
    [root.hidden, ribbon.hidden] = [!line, !line];
    if (!line) return;
    const { view, seq, made } = line;
    const isReal = seq <= line.realThrough;
    const words = !made
      ? `Choose for ${seatName(view.seats, line.seat)}.`
      : isReal
        ? "So far, as it really went."
        : "This did not happen.";
    if (ribbon.lastChild?.textContent !== words)
      fill(ribbon, el("strong", null, "What if? "), words);
    const mayWait = view.legal.length > 0 && view.turn !== line.seat;
    const wait = { type: "button", onclick: () => make(line, { type: "pass" }) };
    if (moves.contains(document.activeElement)) steps[1].focus();
    fill(
      moves,
      moveButtons(view, (move) => make(line, move)),
      mayWait && el("button.btn.btn-small", wait, "Let it go"),
    );
    setOff(takeBack, !made);
    steps[0].ariaDisabled = String(seq === line.at);
    steps[1].ariaDisabled = String(seq === line.reel.length);
  });
  return { root, ribbon };
}
