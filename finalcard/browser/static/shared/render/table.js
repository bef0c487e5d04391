// The table: draws any view of the API, for the game and for the replay viewer.
//
// A page links render/base.css (page styles; optional) and render/table.css, and then:
//
//   const table = createTable(element);   // read-only; or pass { onCard(card), onPile() }
//   table.draw(view, { near, events });   // as often as you like: only what changed is redrawn
//   table.setClock(seconds);              // the turn timer; null shows the allowance instead
//
// `view` may be a seat's, a spectator's or `seat=all`, before the deal or after the end. `near` is
// the seat at the near edge (default: the view's seat, or 0). `events`, those that led to this view,
// make the cards move, and `fresh` cards in the hand are marked as new. The table takes its
// element's width, fills its height if it has one, and grows when the cards need more room.
//
// Beside this file: cards.js (cardFace, cardBack, miniHand, cardName, colourShape), sentences.js
// (tell), seats.js (avatar), theme.js, icons.js (icon) and dom.js (el, svg, fill).

import { cardBack, cardFace, cardName, colourShape } from "./cards.js";
import { el, fill, plural, svg } from "./dom.js";
import { duration, turnLength } from "./durations.js";
import { createHand } from "./hand.js";
import { icon } from "./icons.js";
import { isPar } from "./identity.js";
import { arrive, motionIsWelcome, sendBacks } from "./motion.js";
import { ENDING_NAMES } from "./outcomes.js";
import { createSeat } from "./seats.js";
import { directionName, seatName } from "./sentences.js";
import { colourName } from "./theme.js";

// How many rivals sit down each side, by the number of rivals. The rest sit across the table.
const PER_SIDE = [0, 0, 0, 1, 1, 1, 2, 2, 2, 3];
const DISCARDS_SHOWN = 4;
const URGENT_SECONDS = 5;

/**
 * @typedef {ReturnType<typeof createTable>} Table
 * @typedef {object} Taps
 * @property {import("./hand.js").OnCard} [onCard]
 * @property {(tap: Dom.Heard<MouseEvent>) => void} [onPile]
 */

function directionRing() {
  /** @param {number} turn */
  const arrow = (turn) =>
    svg("path", {
      d: "M-45-78A90 90 0 0 1 45-78M39.5-88.5L45-78 33-77.5",
      transform: `rotate(${turn * 120})`,
    });
  const attributes = { viewBox: "-100 -100 200 200", "aria-hidden": true };
  return el("span.ring", null, svg("svg", attributes, [0, 1, 2].map(arrow)));
}

/**
 * @param {HTMLElement} element
 * @param {Taps} [taps]
 */
export function createTable(element, { onCard, onPile } = {}) {
  const hand = createHand(onCard);
  const [left, across, right] = ["left", "across", "right"].map((side) =>
    el(`.seats.seats-${side}`),
  );
  const nearSeat = el(".near-seat");
  const ownFacts = el(".own-facts");
  const facts = el(".facts", null, ownFacts);
  const clock = el("span.fact.fact-clock", { role: "timer" });
  const pileCount = el("span.pile-count");
  const pileAttributes = onPile ? { type: "button", onclick: onPile } : { role: "img" };
  const pile = el(onPile ? "button.pile" : "span.pile", pileAttributes, cardBack(), pileCount);
  const discards = el("span.discards", { role: "img" });
  const inPlay = el("span.in-play");
  const debt = el("span.debt", { "aria-hidden": true });
  const centre = el(
    ".centre",
    null,
    directionRing(),
    el(".piles", null, pile, discards, debt),
    inPlay,
  );
  const flights = el(".flights", { "aria-hidden": true });
  const arena = el(".arena", null, el(".felt"), left, across, right, centre);
  const root = el(".table", null, facts, arena, el(".near", null, nearSeat, hand.root), flights);
  fill(element, el(".table-frame", null, root));

  /** @type {ReturnType<typeof createSeat>[]} */
  let seats = [];
  let seating = "";
  /** @type {Api.View | null} */
  let shown = null;

  /**
   * @param {number} count
   * @param {number} near
   */
  function seatEveryone(count, near) {
    if (seating === `${count} ${near}`) return;
    seating = `${count} ${near}`;
    seats = Array.from({ length: count }, (_, number) => createSeat(number));
    const rivals = seats.slice(1).map((_, step) => seats[(near + step + 1) % count].root);
    const side = PER_SIDE[rivals.length];
    fill(left, rivals.slice(0, side));
    fill(across, rivals.slice(side, rivals.length - side));
    fill(right, rivals.slice(rivals.length - side));
    fill(nearSeat, seats[near].root);
    root.classList.toggle("is-crowded", count > 6);
  }

  /** @param {Api.View} view */
  function drawFacts(view) {
    const [target, allowance] = [view.options.target_score, turnLength(view.options)];
    const direction = directionName(view.direction);
    const round = view.round ? `Round ${view.round}` : "Before the deal";
    fill(
      ownFacts,
      el("span.fact", null, round, target > 0 && el("span.fact-aside", null, `to ${target}`)),
      el(
        "span.fact",
        { role: "img", "aria-label": `Play goes ${direction}` },
        icon(direction),
        el("span.fact-word", null, direction),
      ),
      view.practice && el("span.fact.fact-practice", null, isPar(view) ? "Par" : "Practice"),
      view.debt > 0 && el("span.fact.fact-debt", null, `${view.debt} owed`),
      (allowance > 0 || view.hurried) && view.status === "playing" && clock,
      view.ending && el("span.fact.fact-status", null, ENDING_NAMES[view.ending] ?? "Finished"),
    );
    if (!clock.firstChild || !view.deadline) setClock(null);
  }

  /** @param {number | null} seconds */
  function setClock(seconds) {
    clock.classList.toggle(
      "is-urgent",
      shown?.hurried || (seconds !== null && seconds <= URGENT_SECONDS),
    );
    const length = seconds ?? (shown ? turnLength(shown.options) : 0);
    fill(clock, icon("clock"), seconds === null && shown?.hurried ? "Hurried" : duration(length));
  }

  /**
   * @param {Api.View} view
   * @param {Api.Event[]} events
   */
  function drawCentre(view, events) {
    root.dataset.direction = String(view.direction);
    centre.dataset.colour = view.colour ?? "none";
    pileCount.textContent = String(view.draw_pile);
    pile.classList.toggle("is-empty", view.draw_pile === 0);
    pile.classList.toggle(
      "fits",
      view.legal.some(({ type }) => type === "draw") && !playable(view).size,
    );
    pile.setAttribute("aria-label", `Draw pile, ${plural(view.draw_pile, "card")}`);
    debt.textContent = view.debt ? `+${view.debt}` : "";
    fill(inPlay, view.colour && [colourShape(view.colour), colourName(view.colour)]);
    discards.setAttribute(
      "aria-label",
      view.top ? `Top card: ${cardName(view.top)}` : "No card played",
    );

    // Earlier discards show only if they were seen to land: a view does not list them.
    for (const { type, data, seq } of events) {
      if (type === "round_dealt") fill(discards);
      if (type === "card_played")
        discards.append(
          el("span", { "--tilt": `${((seq * 7) % 25) - 12}deg` }, cardFace(data.card)),
        );
    }
    if (discards.lastElementChild?.querySelector(".card").dataset.card !== view.top) {
      fill(discards, view.top && el("span", { "--tilt": "4deg" }, cardFace(view.top)));
    }
    while (discards.children.length > DISCARDS_SHOWN) discards.firstChild.remove();
  }

  /** @param {Api.View} view */
  const playable = (view) => new Set(view.legal.filter(({ card }) => card).map(({ card }) => card));
  /** @param {number} seat */
  const faceOf = (seat) => seats[seat].root.querySelector(".avatar");

  /**
   * @param {Api.Event[]} events
   * @param {number} near
   * @param {HTMLElement[]} arrivals
   * @param {DOMRect | null} leftFrom
   */
  function animate(events, near, arrivals, leftFrom) {
    const dealt = events.some(({ type }) => type === "round_dealt");
    /** @param {number} seat */
    const place = (seat) => (seat === near ? hand.root : faceOf(seat));
    let source = pile;
    if (dealt) {
      seats.forEach(
        (_, seat) => seat !== near && sendBacks(flights, pile, faceOf(seat), 3, seat * 60),
      );
      arrive(discards.lastElementChild, pile.getBoundingClientRect(), 400);
    }
    const lastPlay = events.findLast((event) => event.type === "card_played");
    if (lastPlay && !dealt) {
      arrive(
        discards.lastElementChild,
        leftFrom ?? faceOf(lastPlay.data.seat).getBoundingClientRect(),
      );
    }
    for (const { type, data } of dealt ? [] : events.slice(-12)) {
      if (type === "cards_drawn" && data.seat !== near) {
        sendBacks(flights, pile, faceOf(data.seat), data.count, lastPlay ? 250 : 0);
      } else if (type === "pile_reshuffled") {
        sendBacks(flights, discards, pile, 5);
      } else if (type === "hands_swapped") {
        sendBacks(flights, place(data.seat), place(data.target), 3, 200);
        sendBacks(flights, place(data.target), place(data.seat), 3, 200);
        source = faceOf(data.seat === near ? data.target : data.seat);
      } else if (type === "hands_rotated") {
        /**
         * @param {number} seat
         * @param {number} by
         */
        const step = (seat, by) => (seat + by + seats.length) % seats.length;
        seats.forEach((_, seat) =>
          sendBacks(flights, place(seat), place(step(seat, data.direction)), 2, 200),
        );
        source = faceOf(step(near, -data.direction));
      }
    }
    const from = source.getBoundingClientRect();
    arrivals.forEach((slot, index) =>
      arrive(slot.firstElementChild, from, Math.min(index, 10) * 60),
    );
  }

  /**
   * @param {Api.View} view
   * @param {{ near?: number, events?: Api.Event[], fresh?: Api.Card[] }} [options]
   */
  function draw(view, { near = view.seat ?? 0, events = [], fresh = [] } = {}) {
    const moving = events.length > 0 && motionIsWelcome() && !document.hidden;
    const played = moving && events.findLast((event) => event.type === "card_played")?.data;
    const leaving =
      played?.seat === near && hand.root.querySelector(`[data-card="${played.card}"]`);
    const leftFrom = leaving ? leaving.getBoundingClientRect() : null;

    shown = view;
    seatEveryone(view.seats.length, near);
    seats.forEach((seat, number) => seat.draw(view, number === near));
    const openRivals = view.seats.filter((seat, number) => seat.hand && number !== near).length;
    root.classList.toggle("is-open", openRivals > 0);
    root.classList.toggle(
      "all-open",
      openRivals > 2 || (openRivals > 0 && openRivals === seats.length - 1),
    );
    drawFacts(view);
    drawCentre(view, events);
    const { hand: cards, cards: count } = view.seats[near];
    const arrivals = hand.draw({
      cards,
      count,
      playable: near === view.seat ? playable(view) : new Set(),
      drawn: view.turn === near ? view.drawn : null,
      fresh,
      label: `Hand of ${seatName(view.seats, near)}, ${plural(count, "card")}`,
    });
    if (moving && view.top) animate(events, near, arrivals, leftFrom);
  }

  return {
    draw,
    setClock,
    root,
    facts,
    centre,
    nearSeat,
    hand: hand.root,
    /** @param {number} number */
    seat: (number) => seats[number]?.root,
  };
}
