// A branch at the table: how it went against the original, another try, and the way back.

import { Problem } from "../../shared/client/api.js";
import { asAnyone } from "../../shared/client/player.js";
import { el, fill, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { button } from "../../shared/ui/forms.js";
import { startBranchAgain } from "../screens/starting.js";

const OUTCOMES = { win: "won", loss: "lost", draw: "drew" };

/** @param {Api.View} view */
export const isOwnBranch = ({ parent, my_seats: held }) => Boolean(parent) && held.length > 0;

/** @param {Api.View} view */
export const tryAgain = (view) =>
  button(".btn-gold", () => startBranchAgain(view), icon("clockwise"), "Try this position again");

/**
 * To the point at which the player sat down.
 * @param {Api.View} view
 */
export function wayBack(view) {
  if (!isOwnBranch(view)) return null;
  const href = `/replays/${view.parent.match}?at=${view.parent.at}&seat=${view.my_seats[0]}`;
  return el("a.btn", { href }, icon("back"), "Back to the original");
}

/** @param {Promise<Dom.Child>} words */
function told(words) {
  const note = el("p.centred.original", { role: "status" });
  words.then(
    (content) => fill(note, content),
    (error) => error instanceof Problem || reportError(error),
  );
  return note;
}

/** @param {Api.View} view */
export function matchAgainstOriginal(view) {
  if (!isOwnBranch(view)) return null;
  const [seat] = view.my_seats;
  /** @param {Api.View} match */
  function result({ status, seats }) {
    const how = (status === "finished" && OUTCOMES[seats[seat].outcome]) || "stopped";
    return `${how} with ${plural(seats[seat].score, "point")}`;
  }
  const compare = { href: `/replays/compare?a=${view.id}&b=${view.parent.match}` };
  return told(
    asAnyone("GET", `/matches/${view.parent.match}`).then((original) => [
      `You ${result(view)}. In the original, this seat ${result(original)}. `,
      el("a", compare, "Compare them"),
    ]),
  );
}

/**
 * Every round of a branch has the original's deal.
 * @param {Api.View} view
 */
export function roundAgainstOriginal(view) {
  if (!isOwnBranch(view)) return null;
  /** @param {Api.Page<Api.Round>} rounds */
  function words({ results }) {
    const same = results.find(({ round }) => round === view.last_round.round);
    if (!same?.winners) return "The original ended before this round did.";
    const won = same.winners.includes(view.my_seats[0]);
    return `In the original, this seat ${won ? `won it, for ${plural(same.points, "point")}` : "lost it"}.`;
  }
  return told(asAnyone("GET", `/matches/${view.parent.match}/rounds`).then(words));
}
