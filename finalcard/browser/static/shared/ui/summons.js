// Calls the player back to a room's match from wherever they are. Every page loads it.

import { places, seatWords, watchPlaces } from "../client/places.js";
import { read, write } from "../client/saved.js";
import { el } from "../render/dom.js";
import { iconButton } from "./forms.js";
import { section } from "./live.js";
import { pin } from "./notices.js";

const TITLE_MARK = "Your turn! ";

const root = el(".summons", { role: "status" });
const drawRoot = section(root);
/** @type {{ room?: string, match?: string, slowTables?: boolean }} */
let covered = {};
/** @type {string | null} */
let turnDismissed = null;

/**
 * From now on the match is mentioned only when it is the player's turn.
 * @param {string} match
 */
export const hush = (match) => write("hushed", match);

/**
 * The screen itself says what is happening there, until `signal` aborts.
 * @param {typeof covered} where
 * @param {AbortSignal} signal
 */
export function cover(where, signal) {
  covered = where;
  signal.addEventListener("abort", () => (covered = {}));
  draw();
}

/** @param {Api.Place} place */
function summons(place) {
  function dismiss() {
    hush(place.match);
    if (place.on_turn) turnDismissed = place.match;
    draw();
  }
  return [
    el(
      "p.grow",
      null,
      el("small", null, place.pool ? "With strangers" : `Room ${place.room}`),
      seatWords(place),
    ),
    el("a.btn.btn-gold.btn-small", { href: `/#/match/${place.match}` }, "Go to the table"),
    iconButton("close", "Dismiss", dismiss),
  ];
}

function draw() {
  const elsewhere = places().filter(({ match }) => match && match !== covered.match);
  const waiting = elsewhere.filter(({ on_turn: isOnTurn }) => isOnTurn);
  if (!waiting.some(({ match }) => match === turnDismissed)) turnDismissed = null;
  const shown = [
    ...waiting.filter(({ match }) => match !== turnDismissed),
    ...elsewhere.filter(({ match, slow }) => !slow && match !== read("hushed", "")),
  ].find(({ room, slow }) => room !== covered.room && !(slow && covered.slowTables));
  drawRoot(shown, () => shown && summons(shown));
  document.title = (waiting.length ? TITLE_MARK : "") + document.title.replace(TITLE_MARK, "");
}

pin(root);
watchPlaces(draw);
