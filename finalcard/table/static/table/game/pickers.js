// Asks which of a card's legal plays is meant: a wild's colour, or whom a 7 swaps with.

import { colourShape, miniHand, parts } from "../../shared/render/cards.js";
import { el, plural } from "../../shared/render/dom.js";
import { avatar, teamName } from "../../shared/render/seats.js";
import { colourName } from "../../shared/render/theme.js";
import { openDialog } from "../../shared/ui/dialogs.js";

function colourChoice({ colour }, view) {
  const held = view.seats[view.seat].hand.filter((card) => parts(card).colour === colour).length;
  const words = [el("strong", null, colourName(colour)), el("small", null, `${held} in hand`)];
  return el("button.colour-choice", { "data-colour": colour }, colourShape(colour), words);
}

function targetChoice({ target }, view) {
  const seat = view.seats[target];
  return el(
    "button.btn.target-choice",
    null,
    avatar(seat, target),
    el("bdi.grow", null, seat.name),
    view.options.teams && el("span.muted.small", null, teamName(target)),
    el("span.chip", null, plural(seat.cards, "card")),
  );
}

/** Returns the dialog. `onPick(move)` is not called if it is closed without a choice. */
export function pickAmong(moves, view, onPick) {
  const isColour = "colour" in moves[0];
  const choices = moves.map((move) => {
    const choice = (isColour ? colourChoice : targetChoice)(move, view);
    choice.addEventListener("click", () => {
      dialog.close();
      onPick(move);
    });
    return choice;
  });
  const dialog = openDialog(
    isColour ? "Choose a colour" : "Swap hands with",
    [
      el(isColour ? ".colour-choices" : ".target-choices", null, choices),
      miniHand(view.seats[view.seat].hand),
    ],
    { kind: "picker" },
  );
  return dialog;
}
