// Asks which of a card's legal plays is meant: a wild's colour, or whom a 7 swaps with.

import { colourShape, miniHand, parts } from "../render/cards.js";
import { el, fill, plural } from "../render/dom.js";
import { avatar, teamName } from "../render/seats.js";
import { colourName } from "../render/theme.js";
import { openDialog } from "./dialogs.js";

/** @typedef {(move: Api.LegalMove, view: Api.View) => { root: HTMLElement, draw(view: Api.View): void }} Choice */

/** @type {Choice} */
function colourChoice({ colour }) {
  const count = el("small");
  const words = [el("strong", null, colourName(colour)), count];
  return {
    root: el("button.colour-choice", { "data-colour": colour }, colourShape(colour), words),
    draw({ seats, seat }) {
      const held = seats[seat].hand.filter((card) => parts(card).colour === colour);
      count.textContent = `${held.length} in hand`;
    },
  };
}

/** @type {Choice} */
function targetChoice({ target }, view) {
  const count = el("span.chip");
  return {
    root: el(
      "button.btn.target-choice",
      null,
      avatar(view.seats[target], target),
      el("bdi.grow", null, view.seats[target].name),
      view.options.teams && el("span.muted.small", null, teamName(target)),
      count,
    ),
    draw: ({ seats }) => (count.textContent = plural(seats[target].cards, "card")),
  };
}

/**
 * Arrow keys move among `buttons`, which stand in so many `columns`, and wrap round.
 * @param {KeyboardEvent} event
 * @param {HTMLElement[]} buttons
 * @param {number} columns
 */
function moveFocus(event, buttons, columns) {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const from = buttons.indexOf(document.activeElement);
  buttons.at(from < 0 ? 0 : (from + step) % buttons.length).focus();
}

/**
 * `onPick` is not called if the dialog is closed without a choice. `draw` keeps its counts true.
 * @param {Api.LegalMove[]} moves
 * @param {Api.View} view
 * @param {(move: Api.LegalMove) => void} onPick
 */
export function pickAmong(moves, view, onPick) {
  const isColour = "colour" in moves[0];
  const choices = moves.map((move) => {
    const choice = (isColour ? colourChoice : targetChoice)(move, view);
    choice.root.addEventListener("click", () => {
      dialog.close();
      onPick(move);
    });
    return choice;
  });
  const buttons = choices.map(({ root }) => root);
  const hand = el("div");

  /** @param {Api.View} latest */
  function draw(latest) {
    for (const choice of choices) choice.draw(latest);
    fill(hand, miniHand(latest.seats[latest.seat].hand));
  }

  draw(view);
  const dialog = openDialog(
    isColour ? "Choose a colour" : "Swap hands with",
    [el(isColour ? ".colour-choices" : ".target-choices", null, buttons), hand],
    { kind: "picker" },
  );
  dialog.addEventListener("keydown", (event) => moveFocus(event, buttons, isColour ? 2 : 1));
  return { dialog, draw };
}
