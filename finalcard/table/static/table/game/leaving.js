// Leaving a match, for now or for good: what it will cost, and what has become of the seat.

import { el, listed, plural, sentences } from "../../shared/render/dom.js";
import { turnLength } from "../../shared/render/durations.js";
import { seatName } from "../../shared/render/sentences.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { button } from "../../shared/ui/forms.js";
import { section, whileOpen } from "../../shared/ui/live.js";
import { toast } from "../../shared/ui/notices.js";
import { go, returnHere } from "../../shared/ui/router.js";
import { hush } from "../../shared/ui/summons.js";

/**
 * @import { Room } from "../rooms/room.js"
 * @import { Session } from "./session.js"
 */

/** @type {[string, number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/**
 * How long this service keeps a match in which nobody moves.
 * @param {Session} session
 */
function idleTime({ view: { options }, isInTournament }) {
  const slowTurn = options.turn_hours ? turnLength(options) : 0;
  const seconds = isInTournament
    ? turnLength(options) * options.forfeit_after
    : Math.max(Number(document.body.dataset.idleSeconds), slowTurn);
  const [unit, length] = UNITS.find(([, length]) => seconds % length === 0);
  return plural(seconds / length, unit);
}

/**
 * Bots play on only while some person is at the table.
 * @param {Api.View} view
 */
export const othersPlayOn = ({ seats, my_seats: held }) =>
  seats.some(({ kind, away }, seat) => kind === "human" && !away && !held.includes(seat));

/** @param {Pick<Session, "view" | "isInTournament">} session */
export const mayGo = ({ view: { seats, my_seats: held }, isInTournament }) =>
  !isInTournament && held.length > 0 && seats[held[0]].may_go;

/** @param {Session} session */
function cost(session) {
  const { view, isInTournament } = session;
  const { practice, options, seats, my_seats: held } = view;
  const result = isInTournament ? "forfeit" : mayGo(session) ? "draw" : "loss";
  const outcome = practice ? "" : ` and counts as a ${result}`;
  const penalty = isInTournament
    ? "You also forfeit if you are away at the end, or"
    : "It is not ranked for you";
  const turnsLeft = options.forfeit_after - seats[held[0]].missed;
  const risk =
    turnsLeft > 1
      ? `Each turn that it plays counts as missed, and after ${turnsLeft} you forfeit the seat.`
      : "If your turn comes before you are back, you forfeit the seat.";
  const whileOthersPlay = [
    "A bot plays your cards while the others play on.",
    options.forfeit_after ? risk : "You can take the seat back until the match ends.",
    !practice && `${penalty} if the bot makes more than a quarter of your moves.`,
  ];
  return sentences(
    options.turn_hours > 0 && "To wait for your turn, just close the page. If you leave:",
    ...(othersPlayOn(view)
      ? whileOthersPlay
      : [
          "The match pauses, and you can continue it from the home screen.",
          `After ${idleTime(session)} it is abandoned${outcome}.`,
        ]),
    view.daily && !practice && "This Daily Match will no longer be ranked.",
  );
}

/** @param {Api.View} view */
function whatFollowsResigning({ seats, my_seats: held, options, rules_version: rules }) {
  const left = [...seats.keys()].filter((seat) => !seats[seat].resigned && !held.includes(seat));
  /** @param {number} seat */
  const sideOf = (seat) => (options.teams ? seat % 2 : seat);
  if (!left.some((seat) => seats[seat].player))
    return `The match ends now${held.length > 1 ? ", for everyone" : ""}.`;
  if (rules > 1 && new Set(left.map(sideOf)).size === 1) {
    const names = listed(left.map((seat) => seatName(seats, seat)));
    return `The match ends now, and ${names} ${left.length > 1 ? "win" : "wins"} by forfeit.`;
  }
  return sentences(
    "A bot plays your cards while the others play on, and you cannot come back.",
    left.some((seat) => sideOf(seat) === sideOf(held[0])) && "Your team can still win without you.",
  );
}

/** @param {Session} session */
function costOfResigning(session) {
  const { view } = session;
  const { practice, daily, my_seats: held } = view;
  if (session.isInTournament)
    return sentences(whatFollowsResigning(view), "It counts as a forfeit in the tournament.");
  const outcome = mayGo(session)
    ? "Your rivals have given up, so it counts as a draw."
    : `It counts as a loss${held.length > 1 ? " for the first seat" : ""}, with no points or XP.`;
  return sentences(
    whatFollowsResigning(view),
    practice ? "Practice counts towards no record." : outcome,
    daily && !practice && "This Daily Match will not be ranked, and another try is only practice.",
  );
}

/**
 * @param {Session} session
 * @param {{ verb: string, act: () => Promise<void>, cost: (session: Session) => string }} step
 */
function ask(session, { verb, act, cost }) {
  const words = el("p.muted");
  const cancel = button("", () => dialog.close(), "Cancel");
  const dialog = openDialog(`${verb} this match?`, [
    words,
    el(".actions", null, cancel, button(".btn-danger", act, verb)),
  ]);
  whileOpen(dialog, session, () => (words.textContent = cost(session)));
}

/**
 * If that ends the match, its summary follows.
 * @param {Session} session
 * @param {() => string} homePath
 */
export function askToResign(session, homePath) {
  const verb = mayGo(session) ? "Leave" : "Resign";
  async function resign() {
    await session.resign();
    if (session.view.status !== "playing") return;
    returnHere(false);
    toast(`You have ${verb === "Resign" ? "resigned" : "left with a draw"}.`);
    go(homePath());
  }
  ask(session, { verb, act: resign, cost: costOfResigning });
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
  ask(session, { verb: "Leave", act: leave, cost });
}

/**
 * For a member who is only watching, and would otherwise wait for a match that nobody is playing.
 * @param {Session} session
 * @param {Room} room
 */
export function createDesertedBanner(session, room) {
  const way = el("a.btn.btn-gold.btn-small", { href: `#/room/${room.code}` }, "Go to the room");
  const root = el(
    ".banner",
    { role: "status" },
    el("p.grow", null, "Nobody is at the table."),
    way,
  );
  function draw() {
    const isThisMatch = room.view.match === session.view.id && room.isPlaying;
    root.hidden = !isThisMatch || !room.isDeserted || room.seat !== null || room.gone !== null;
  }
  room.addEventListener("change", draw);
  draw();
  return root;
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
