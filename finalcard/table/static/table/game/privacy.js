// Pass and Play: the screen between two players, and the outgoing player's call.

import { cardFace, miniHand } from "../../shared/render/cards.js";
import { el, fill, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { avatar } from "../../shared/render/seats.js";
import { button } from "../../shared/ui/forms.js";
import { clearToast } from "../../shared/ui/notices.js";

/**
 * @import { Table } from "../../shared/render/table.js"
 * @import { Moves } from "./moves.js"
 * @import { Session } from "./session.js"
 */

// The last look ends by itself, so that a device that is handed over at once gives little away.
const LOOK_MS = { first: 3000, eachOther: 500, longest: 6000 };
const MOST_LARGE_CARDS = 4;

/**
 * Whether the hand on screen must go, because another person at this device is on turn.
 * @param {Session} session
 */
function mustHandOver(session) {
  const { turn, my_seats: held } = session.view;
  return session.holder !== null && turn !== session.holder && held.includes(turn);
}

/**
 * What came into the holder's hand with the move that ended their turn, or null if nothing did.
 * @param {Api.View} before
 * @param {Api.View} after
 */
function unseenCards(before, after) {
  if (before.seat === null || before.seat !== after.seat) return null;
  const { hand } = after.seats[after.seat];
  const gone = [...before.seats[before.seat].hand];
  const cards = hand.filter((card) => {
    const place = gone.indexOf(card);
    if (place >= 0) gone.splice(place, 1);
    return place < 0;
  });
  if (!cards.length) return null;
  if (gone.length) return { title: "Your new hand", cards: hand };
  const isMisfit = cards.length === 1 && !before.debt;
  const title = isMisfit ? "Your card does not fit" : `You drew ${plural(cards.length, "card")}`;
  return { title, cards };
}

/**
 * `redraw()` draws the session's view again.
 * @param {Session} session
 * @param {Moves} moves
 * @param {Table} table
 * @param {{ redraw: () => void, signal: AbortSignal }} screen
 */
export function createPrivacy(session, moves, table, { redraw, signal }) {
  const screen = el("section.privacy", { "aria-label": "Privacy screen", hidden: true });
  const lateCall = el(".late-call");
  /** @type {Api.View} */
  let shown = session.view;
  /** @type {number | null} */
  let waitingFor = null;
  /** @type {number | null} */
  let caller = null;
  let looking = 0;

  /** @param {number} seat */
  async function reveal(seat) {
    const byKeyboard = screen.querySelector(":focus-visible");
    await session.reveal(seat);
    if (byKeyboard) table.hand.querySelector('[tabindex="0"]')?.focus();
  }

  /**
   * @param {HTMLElement} action
   * @param {...Dom.Child} content
   */
  function cover(action, ...content) {
    screen.hidden = false;
    action.setAttribute("aria-describedby", "privacy-title privacy-cards");
    fill(screen, content, action);
    action.focus({ preventScroll: true });
  }

  /** @param {ReturnType<typeof unseenCards>} unseen */
  function startLook({ title, cards }) {
    const { first, eachOther, longest } = LOOK_MS;
    const ms = Math.min(longest, first + eachOther * (cards.length - 1));
    looking = setTimeout(endLook, ms);
    const faces =
      cards.length > MOST_LARGE_CARDS ? miniHand(cards) : cards.map((card) => cardFace(card));
    cover(
      button(".btn-large", endLook, "Hide and pass on"),
      el("h2", { id: "privacy-title" }, title),
      el(".last-look", { id: "privacy-cards", "--lasts": `${ms}ms` }, faces),
    );
  }

  function endLook() {
    if (!looking || signal.aborted) return;
    clearTimeout(looking);
    looking = 0;
    waitingFor = null;
    screen.hidden = true;
    fill(screen);
    drawScreen(shown);
  }

  /** @param {Api.View} view */
  function drawScreen(view) {
    const next = view.seat === null && view.my_seats.includes(view.turn) ? view.turn : null;
    if (looking || next === waitingFor) return;
    waitingFor = next;
    screen.hidden = next === null;
    if (next === null) return fill(screen);
    const seat = view.seats[next];
    cover(
      button(".btn-gold.btn-large", () => reveal(next), "Ready"),
      avatar(seat, next),
      el("h2", { id: "privacy-title" }, "Pass to ", el("bdi", null, seat.name)),
      el("p.muted.small", null, icon("lock"), " The cards stay hidden until you tap Ready."),
    );
  }

  // The window stays open after Ready, until the next player moves, so this outlasts the screen.
  /** @param {Api.View} view */
  function drawCall(view) {
    const seat =
      view.my_seats.includes(view.uncalled) && view.uncalled !== view.seat ? view.uncalled : null;
    if (seat === caller) return;
    caller = seat;
    if (seat === null) return fill(lateCall);
    const { name } = view.seats[seat];
    const call = button(
      ".call.is-due",
      () => moves.call(seat),
      el("bdi", null, name),
      ": Final Card!",
    );
    call.ariaLabel = `${name}: Final Card!`;
    fill(lateCall, call);
  }

  function conceal() {
    session.conceal();
    clearToast(); // a refusal can name a card in the hand
  }

  /** Puts the holder's hand away if their turn has gone. Call it before the session's view is drawn. */
  function guard() {
    if (!mustHandOver(session)) return;
    const unseen = unseenCards(shown, session.view);
    conceal();
    if (unseen) startLook(unseen);
  }

  // Whoever wakes the device, or comes Back to this page, may not be the one who left it.
  function onLeaving() {
    if (!document.hidden) return;
    endLook();
    if (session.holder === null) return;
    conceal();
    redraw();
  }
  document.addEventListener("visibilitychange", onLeaving, { signal });

  /** @param {Api.View} view */
  function draw(view) {
    shown = view;
    drawScreen(view);
    drawCall(view);
  }

  return { screen, lateCall, guard, draw };
}
