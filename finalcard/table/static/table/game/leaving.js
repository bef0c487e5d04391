// Leaving a match: what it will cost, and what has become of the seat.

import { el, plural } from "../../shared/render/dom.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { button } from "../../shared/ui/forms.js";
import { section, whileOpen } from "../../shared/ui/live.js";
import { go } from "../../shared/ui/router.js";
import { hush } from "../../shared/ui/summons.js";

/** @import { Session } from "./session.js" */

/** @type {[string, number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** How long this service keeps a match in which nobody moves. */
function idleTime() {
  const seconds = Number(document.body.dataset.idleSeconds);
  const [unit, length] = UNITS.find(([, length]) => seconds % length === 0);
  return plural(seconds / length, unit);
}

/**
 * Bots play on only while some person is at the table.
 * @param {Api.View} view
 */
const othersPlayOn = ({ seats, my_seats: held }) =>
  seats.some(({ kind, away }, seat) => kind === "human" && !away && !held.includes(seat));

/** @param {Api.View} view */
function cost(view) {
  const loss = view.practice ? "" : " and counts as a loss";
  const words = othersPlayOn(view)
    ? "A bot plays your cards while the others play on. You can take the seat back until the match ends."
    : `The match pauses, and you can continue it from the home screen. After ${idleTime()} it is abandoned${loss}.`;
  const isRanked = view.daily && !view.practice;
  return isRanked ? `${words} This Daily Match will no longer be ranked.` : words;
}

/**
 * @param {Session} session
 * @param {() => string} homePath
 */
export function askToLeave(session, homePath) {
  async function leave() {
    await session.leave();
    hush(session.view.id);
    go(homePath());
  }
  const words = el("p.muted");
  const cancel = button("", () => dialog.close(), "Cancel");
  const dialog = openDialog("Leave this match?", [
    words,
    el(".actions", null, cancel, button(".btn-danger", leave, "Leave")),
  ]);
  whileOpen(dialog, session, () => (words.textContent = cost(session.view)));
}

/** @param {Session} session */
export function createAwayBanner(session) {
  const words = el("p.grow");
  const drawWords = section(words);
  const back = button(".btn-gold.btn-small", () => session.comeBack(), "Take it back");
  const root = el(".banner", null, words, back);
  function draw() {
    const isPaused = !othersPlayOn(session.view);
    root.hidden = !session.isAway;
    drawWords(isPaused, () => [
      "A bot is playing your seat.",
      isPaused && el("span.muted.small", null, " With nobody at the table, it has paused."),
    ]);
  }
  return { root, draw };
}
