// What stays on the table for as long as it is true: who has given up, what another missed turn
// will cost, and who has been hurried. The way to hurry someone is here too.

import { serviceNow } from "../../shared/client/api.js";
import { el, listed, plural, sentences } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { whoGaveUp } from "../../shared/render/outcomes.js";
import { seatName } from "../../shared/render/sentences.js";
import { button } from "../../shared/ui/forms.js";
import { section } from "../../shared/ui/live.js";
import { askToResign, mayGo, othersPlayOn } from "./leaving.js";
import { hasResigned } from "./session.js";

/** @import { Session } from "./session.js" */

const PATIENCE_MS = 15_000; // before Hurry is offered

/**
 * @param {Api.View} view
 * @param {(seat: Api.SeatView) => unknown} test
 */
const othersWho = ({ seats, my_seats: held }, test) =>
  [...seats.keys()]
    .filter((seat) => test(seats[seat]) && !held.includes(seat))
    .map((seat) => seatName(seats, seat));

/**
 * @param {Api.View} view
 * @param {boolean} offersDraw
 */
function givenUp(view, offersDraw) {
  const names = othersWho(view, ({ resigned }) => resigned);
  if (!names.length) return "";
  const bot = view.rules_version > 1 ? "A bot plays on, but cannot win." : "A bot plays on.";
  return sentences(
    names.length > 1 ? `${listed(names)} have given up.` : whoGaveUp(view, view.seat),
    offersDraw ? "Only bots are left: play on, or leave with a draw." : bot,
  );
}

/** @param {Api.View} view */
function hurried({ hurried, turn, seats, my_seats: held }) {
  if (!hurried) return "";
  return held.includes(turn)
    ? "Hurry! Move before the clock runs out, or a bot takes your seat."
    : `If ${seatName(seats, turn)} does not move in time, a bot takes the seat.`;
}

/** @param {Api.View} view */
function ownMisses(view) {
  const { forfeit_after: limit, turn_hours: hours } = view.options;
  const { missed, away, gave_up: gaveUp } = view.seats[view.seat] ?? {};
  if (gaveUp === "timeouts") return "You missed too many turns, and forfeited your seat.";
  if (!missed || away) return "";
  const soFar = `You have missed ${plural(missed, "turn")}.`;
  if (limit) return `${soFar} Miss ${limit - missed} more in a row, and you forfeit.`;
  const mayLoseSeat = hours > 0 && view.rules_version > 1 && othersPlayOn(view);
  return mayLoseSeat ? `${soFar} Miss another, and a bot takes your seat.` : "";
}

/**
 * At a quick table people come and go, and a seat's own flag is enough.
 * @param {Api.View} view
 */
function takenOver(view) {
  const names = othersWho(view, ({ away, resigned }) => away && !resigned);
  const isLasting = view.options.turn_hours > 0 && names.length > 0;
  return isLasting ? `A bot plays for ${listed(names)} until they return.` : "";
}

/** @param {Api.View} view */
function mayHurry(view) {
  const { options, seats, turn, my_seats: held } = view;
  const isUntimed = !options.turn_seconds && !options.turn_hours && view.rules_version > 1;
  const isAnother = seats[turn]?.kind === "human" && !seats[turn].away && !held.includes(turn);
  return isUntimed && isAnother && !view.hurried && held.length > 0 && !hasResigned(view);
}

/**
 * @param {Session} session
 * @param {() => string} homePath
 */
export function createSituation(session, homePath) {
  const hurry = button(".fact.hurry", () => session.hurry(), icon("clock"), "Hurry");
  const note = el(".situation", { role: "status" });
  const drawNote = section(note);
  let movedAt = serviceNow();

  /** @param {Api.Event[]} events */
  function add(events) {
    const last = events.findLast(({ type }) => type === "turn_started");
    if (last) movedAt = Math.min(serviceNow(), Date.parse(last.at));
  }

  /** @param {Api.View} view */
  function draw(view) {
    const isPlaying = view.status === "playing";
    const offersDraw = mayGo({ view, isInTournament: session.isInTournament });
    const words =
      isPlaying &&
      (hurried(view) || sentences(givenUp(view, offersDraw), takenOver(view), ownMisses(view)));
    const offersLeave = offersDraw && !view.hurried;
    const leave = () => askToResign(session, homePath);
    note.classList.toggle("is-urgent", view.hurried && view.my_seats.includes(view.turn));
    drawNote([words, offersLeave], () => [
      words && el("p", null, words),
      offersLeave && button(".btn-small", leave, "Leave"),
    ]);
    hurry.hidden = !mayHurry(view) || serviceNow() - movedAt < PATIENCE_MS;
  }

  return { parts: [hurry, note], add, draw };
}
