// What happened while the player was away from the table, and which of their cards are new.

import { serviceNow } from "../../shared/client/api.js";
import { el, fill, plural } from "../../shared/render/dom.js";
import { linesOf } from "./commentary.js";

/**
 * @import { Drawer } from "./drawer.js"
 * @import { Session } from "./session.js"
 */

const TITLE = "While you were away";
const MOVES_LISTED = 60;
const BRIEF_MS = 60_000;

/**
 * @param {Api.Event} event
 * @param {number} me
 */
const isMoveIn = ({ data: { command } }, me) =>
  command?.seat === me && ["play", "draw", "pass", "challenge"].includes(command.type);

/**
 * @param {Api.Event} event
 * @param {number} me
 */
const isNewHand = ({ type, data }, me) =>
  type === "hands_swapped"
    ? [data.seat, data.target].includes(me)
    : type === "hands_rotated" || type === "round_dealt";

/**
 * @param {Api.Event[]} events
 * @param {number} me
 */
function turnsMissed(events, me) {
  let turn = 0;
  const missed = new Set();
  for (const event of events) {
    if (isMoveIn(event, me)) missed.add(turn);
    if (event.type === "turn_started") turn += 1;
  }
  return missed.size;
}

/**
 * @param {Api.Event[]} events
 * @param {number} me
 */
function highlightsOf(events, me) {
  const missed = turnsMissed(events, me);
  const penalty = events.reduce(
    (sum, { type, data }) =>
      type === "cards_drawn" && data.seat === me && data.reason !== "turn" ? sum + data.count : sum,
    0,
  );
  /** @param {Api.Event} event */
  function matters(event) {
    const { type, data } = event;
    if (type === "seat_caught") return data.seat === me;
    if (type === "seat_returned") return data.seat !== me;
    if (type === "seat_left") return data.seat !== me || data.by !== "player";
    return type === "round_ended" || (type !== "round_dealt" && isNewHand(event, me));
  }
  return [
    missed > 0 && `You missed ${plural(missed, "turn")}, which a bot played for you.`,
    penalty > 0 && `You drew ${plural(penalty, "penalty card")}.`,
    ...linesOf(events)
      .flat()
      .map(({ event, words }) => matters(event) && words),
  ].filter(Boolean);
}

/**
 * @param {Api.Event[]} events
 * @param {Api.Card[]} hand
 * @param {number} me
 */
function newCards(events, hand, me) {
  if (events.some((event) => isNewHand(event, me))) return hand;
  /** @type {Api.Card[]} */
  const cards = [];
  for (const { type, data } of events) {
    if (type === "cards_drawn" && data.seat === me) cards.push(...data.cards);
    if (type === "card_played" && data.seat === me && cards.includes(data.card))
      cards.splice(cards.indexOf(data.card), 1);
  }
  return cards;
}

/**
 * The ordinary moves of a moment, as while a quick table's page loads, are no absence.
 * @param {Api.Event[]} events
 * @param {Api.View} view
 */
const isTrifling = (events, { options }) =>
  !options.turn_hours &&
  events.every(
    ({ type, data, at }) =>
      serviceNow() - Date.parse(at) < BRIEF_MS &&
      data.by !== "timer" &&
      (type !== "seat_left" || data.reason === "left"),
  );

/**
 * It opens beside the hand, and never over it, since the player's clock may be running.
 * @param {Session} session
 * @param {Drawer} drawer
 * @param {number} seen The last event of an earlier visit.
 * @param {AbortSignal} signal
 */
export function createRecap(session, drawer, seen, signal) {
  const { seat, seats } = session.view;
  const me = session.isShared || seats[seat]?.gave_up === "resigned" ? null : seat;
  const root = el(".recap", { tabindex: 0, role: "group", "aria-label": TITLE });
  /** For the result of a match that ended meanwhile. */
  const folded = el("details.recap", { hidden: true });
  /** @type {Api.Event[]} */
  let missed = [];
  let isUntold = false;
  let isKnown = false;
  // A phone cuts off a hidden page, which hears what it missed only once it is back.
  let backAt = document.hidden ? Infinity : 0;

  /** @param {Api.Event} event */
  const wasMissed = ({ seq, at }) => seq <= session.openedAt || Date.parse(at) < backAt;
  /** @param {string[]} points */
  const listOf = (points) =>
    el(
      "ul.highlights",
      null,
      points.map((point) => el("li", null, point)),
    );

  /** @param {Api.Event[]} events */
  function add(events) {
    if (me === null) return;
    for (const event of events) {
      // Nothing up to sitting down is news. Whoever moved, on any device, saw what followed.
      if (event.data.command)
        isKnown =
          ["match_started", "seat_taken"].includes(event.type) ||
          (event.data.by === "player" && isMoveIn(event, me));
      if (isKnown) {
        missed = [];
        drawer.withdraw(root);
      }
      if (isKnown || event.seq <= seen) continue;
      if (!wasMissed(event)) continue;
      missed.push(event);
      isUntold = true;
    }
  }

  /** Opens it if there is more to tell than the top line can. */
  function offer() {
    const { view } = session;
    if (!isUntold || document.hidden) return;
    isUntold = false;
    if (isTrifling(missed, view)) missed = [];
    const [points, lines] = [highlightsOf(missed, me), linesOf(missed)];
    if (view.status !== "playing") {
      folded.hidden = !points.length;
      fill(folded, el("summary", null, TITLE), listOf(points));
      return;
    }
    if (!points.length && (lines.length < 2 || !view.options.turn_hours)) return;
    const isCut = lines.length > MOVES_LISTED;
    const replay = el("a", { href: `/replays/${view.id}?at=${missed[0].seq}` }, "the replay");
    fill(
      root,
      points.length > 0 && listOf(points),
      isCut && el("p.muted.small", null, "The earlier moves are in ", replay, "."),
      el(
        "ol.moves",
        null,
        lines.slice(-MOVES_LISTED).map((line) =>
          el(
            "li",
            null,
            line.map(({ words }) => `${words} `),
          ),
        ),
      ),
    );
    drawer.present(TITLE, root);
  }

  /** @param {Api.View} view */
  const fresh = (view) =>
    me === null || view.status !== "playing" ? [] : newCards(missed, view.seats[me].hand ?? [], me);

  function onVisibility() {
    if (document.hidden && !drawer.shows(root)) missed = [];
    backAt = document.hidden ? Infinity : serviceNow();
  }
  document.addEventListener("visibilitychange", onVisibility, { signal });

  return { add, offer, folded, fresh };
}
