// The game screen: joins a match's session to the table, the controls and everything around them.

import { Problem } from "../../shared/client/api.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { keepReceipt } from "../../shared/proof/kept.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { motionIsWelcome } from "../../shared/render/motion.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { createTable } from "../../shared/render/table.js";
import { closeDialogs } from "../../shared/ui/dialogs.js";
import { button, iconButton } from "../../shared/ui/forms.js";
import { complain, toast } from "../../shared/ui/notices.js";
import { reload, returnHere, returnTo, setTitle } from "../../shared/ui/router.js";
import { cover } from "../../shared/ui/summons.js";
import { tournamentOf } from "../tournaments/entry.js";
import { createBookmark, seenTo } from "./bookmark.js";
import { createClock } from "./clock.js";
import { createCommentary } from "./commentary.js";
import { createControls } from "./controls.js";
import { createDrawer } from "./drawer.js";
import { createAwayBanner, createDesertedBanner } from "./leaving.js";
import { createMute, openMenu } from "./menu.js";
import { createMoves } from "./moves.js";
import { createPopups } from "./popups.js";
import { createPrivacy } from "./privacy.js";
import { warnIfUnranked } from "./ranking.js";
import { createRecap } from "./recap.js";
import { createSequel, joinChat, roomOf } from "./sequel.js";
import { hasResigned, Session } from "./session.js";
import { createSituation } from "./situation.js";
import { playSound } from "./sounds.js";
import { showEnd, showRound } from "./summary.js";

/** @import { Visit } from "../../shared/ui/router.js" */

const LAST_CARD_MS = 1300;

/**
 * The table as the round ended. The service deals again at once, so no view ever shows it.
 * @param {Api.View} before
 * @param {Api.View} view
 * @param {Api.Event[]} events
 * @returns {[Api.View, Api.Event[]]}
 */
function lastMoment(before, view, events) {
  const ending = events.slice(0, events.findLastIndex(({ type }) => type === "round_ended") + 1);
  const { card = before.top, colour = before.colour } =
    ending.findLast((event) => event.type === "card_played")?.data ?? {};
  const seats = view.seats.map((seat, number) => {
    const hand = view.last_round.hands[number];
    return { ...seat, cards: hand.length, hand: before.seats[number].hand && hand };
  });
  /** @type {Partial<Api.View>} */
  const still = {
    turn: null,
    legal: [],
    drawn: null,
    uncalled: null,
    debt: 0,
    deadline: null,
    hurried: false,
  };
  return [{ ...before, ...still, seats, top: card, colour, last_round: view.last_round }, ending];
}

/** @param {Visit & { link: string }} visit */
export async function gameScreen({ link, signal, show }) {
  const session = await Session.open(link);
  const [room, tournament, seen] = await Promise.all([
    roomOf(session.view, signal),
    tournamentOf(session.view),
    seenTo(session.view),
  ]);
  if (signal.aborted) return;
  session.recallAfter(seen);
  session.isInTournament = Boolean(tournament);
  const me = session.isShared ? null : session.view.seat;
  let shown = session.view;
  let near = shown.seat ?? shown.my_seats[0] ?? 0;
  let roundsSummarised = shown.last_round?.round ?? 0;
  let hasEnded = false;
  // A turn at another slow table can wait, and a notice of it would cover this one.
  const here = { match: shown.id, slowTables: true };
  /** The events that wait while a round's last card is on show. @type {Api.Event[] | null} */
  let held = null;
  /** @type {ReturnType<typeof showRound> | null} */
  let summary = null;

  const moves = createMoves(
    session,
    () => shown,
    () => controls.draw(shown),
    signal,
  );
  const stage = el(".stage");
  /** @type {Parameters<typeof createTable>[1]} */
  const taps = {
    onCard: (card, { currentTarget }) => moves.play(card, currentTarget),
    onPile: ({ currentTarget }) => moves.make({ type: "draw" }, currentTarget),
  };
  const table = createTable(stage, shown.my_seats.length ? taps : {});
  const controls = createControls(moves, table, signal);
  const privacy = createPrivacy(session, moves, table, {
    redraw: () => draw(session.view),
    signal,
  });
  const popups = createPopups(signal);
  const commentary = createCommentary();
  const drawer = createDrawer();
  const mute = createMute();
  const clock = createClock(table, signal);
  const sequel = createSequel(shown, room, tournament);
  const chat = room && joinChat(room, drawer);
  const away = createAwayBanner(session);
  const situation = createSituation(session, sequel.homePath);
  const recap = createRecap(session, drawer, seen, signal);
  const bookmark = createBookmark(shown, seen, signal);
  const results = el(
    ".control-row",
    null,
    button(".btn-gold", summariseMatch, icon("trophy"), "See the result"),
  );

  function summariseMatch() {
    // The summary itself tells of the room's next match.
    cover({ ...here, room: room?.code }, signal);
    showEnd(session.view, me, sequel, recap.folded).closed.then(() => {
      if (signal.aborted) return;
      cover(here, signal);
      focusTable();
    });
  }

  function summariseRound({ wasAskedFor = false } = {}) {
    const { dialog } = (summary = showRound(session.view, me, { wasAskedFor }));
    dialog.closed.then(() => {
      if (summary?.dialog === dialog) summary = null;
      focusTable();
    });
    drawClock();
  }

  // Never a card, which a second Enter would play. From the prompt, an arrow key goes to the hand.
  function focusTable() {
    const focused = document.activeElement;
    if (focused.closest("dialog, .drawer")) return;
    const ways = board.querySelectorAll(".privacy .btn, .control-row > .btn-gold:only-child");
    const way = [...ways].find((node) => !node.closest("[hidden]"));
    const target = /** @type {HTMLElement} */ (way ?? board.querySelector(".prompt"));
    if (!way) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }

  function drawClock() {
    const isAwaited = me !== null && shown.turn === me && !shown.seats[me].away;
    const isInDialog = document.querySelector("dialog[open]:not(.dialog-summary)") !== null;
    situation.draw(shown);
    clock.draw(shown, isAwaited && (isInDialog || drawer.coversTable()));
    summary?.noteTurn(isAwaited && (room || shown.deadline) ? shown : null);
  }

  /**
   * @param {Api.View} view
   * @param {Api.Event[]} events
   */
  function draw(view, events = []) {
    const isMyTurn = view.turn !== null && view.turn === view.seat && !hasResigned(view);
    if (isMyTurn && shown.turn !== view.turn) playSound("turn");
    shown = view;
    near = view.seat ?? (view.my_seats.includes(view.turn) ? view.turn : near);
    moves.settle(view);
    table.draw(view, { near, events, fresh: recap.fresh(view) });
    situation.draw(view); // before the controls, which squeeze the table to fit
    controls.draw(view);
    if (session.isShared) privacy.draw(view);
    away.draw();
    results.hidden = view.status === "playing";
    setTitle(isMyTurn ? "Your turn" : "At the table");
    drawClock();
  }

  /** @param {Api.Event[]} events */
  function endRound(events) {
    const { view } = session;
    const seenLive = motionIsWelcome() && events.some(({ type }) => type === "round_ended");
    roundsSummarised = view.last_round?.round ?? 0;
    hasEnded = view.status !== "playing";
    if (events.length) keepReceipt(view);
    if (hasEnded) draw(view, events);
    else if (seenLive) draw(...lastMoment(shown, view, events));
    if (hasEnded) noteEnd();
    else if (session.isShared) session.conceal();
    held = events.slice(events.findLastIndex(({ type }) => type === "round_ended") + 1);

    /** @returns {void} */
    function summarise() {
      if (signal.aborted) return;
      const since = hasEnded ? [] : held;
      held = null;
      closeDialogs();
      if (!hasEnded && isRoundOver(session.view)) return endRound(since);
      draw(session.view, since);
      if (hasEnded) summariseMatch();
      else summariseRound();
    }
    if (seenLive) setTimeout(summarise, LAST_CARD_MS);
    else summarise();
  }

  function noteEnd() {
    room?.noteEnd(shown.id);
    returnTo(room && sequel.homePath());
  }

  /** @param {Api.View} view */
  const isRoundOver = (view) =>
    view.status === "playing" ? (view.last_round?.round ?? 0) > roundsSummarised : !hasEnded;

  /**
   * @param {Api.View} view
   * @param {Api.Event[]} events
   */
  function onChange(view, events) {
    const isNews = (/** @type {Api.Event} */ { seq }) => seq > session.openedAt;
    const news = events.filter(isNews);
    commentary.add(events, isNews);
    situation.add(events);
    recap.add(events);
    noteSeen();
    if (held) return held.push(...news);
    popups.react(news, view, me);
    if (isRoundOver(view)) return endRound(news);
    privacy.guard();
    draw(session.view, news);
  }

  function noteSeen() {
    recap.offer();
    bookmark(session.view);
  }

  /** @param {unknown} error */
  function onRefused(error) {
    if (error instanceof Problem && [401, 404].includes(error.status)) reload();
    else complain(error);
  }

  function onReturn() {
    if (document.hidden) return;
    noteSeen();
    draw(shown);
  }

  const showScores = () => summariseRound({ wasAskedFor: true });

  function restyle() {
    mute.draw();
    draw(shown);
  }

  const bar = el(
    "header.game-bar",
    null,
    el("h1.visually-hidden", null, `A match of ${rulesetName(shown.ruleset)}`),
    iconButton("menu", "Menu", () =>
      openMenu(session, sequel, { onSettings: restyle, showScores }),
    ),
    commentary.latest,
    drawer.offer("list", "Moves", commentary.list),
    chat?.opener,
    mute.root,
  );
  table.centre.append(popups.root);
  table.facts.append(...situation.parts);
  controls.root.append(results);
  const board = el(
    ".board",
    null,
    bar,
    away.root,
    room && createDesertedBanner(session, room),
    stage,
    controls.root,
    privacy.screen,
    privacy.lateCall,
  );
  show(el(".game", null, board, drawer.root, commentary.spoken));

  const isFreshDeal = shown.turn_id === 0;
  draw(shown, isFreshDeal ? [/** @type {Api.Event} */ ({ type: "round_dealt", data: {} })] : []);
  const { id, my_seats: seats } = shown;
  cover(here, signal);
  if (shown.status === "playing") {
    // Whoever opens the site between slow turns may have several tables, which Home lists.
    returnHere(seats.length > 0 && !hasResigned(shown) && !shown.options.turn_hours);
    const isLatest = room?.view.match === id; // the room may have left a deserted match behind
    if (isLatest && seats.length) room.noteEntered();
    else if (isLatest && !room.isDeserted)
      toast("You are watching, and you play in the next match.", "people");
    chat?.resume();
    keepReceipt(shown);
    warnIfUnranked(shown, signal);
  } else endRound([]);
  const ticking = setInterval(drawClock, 250);
  signal.addEventListener("abort", () => clearInterval(ticking));
  document.addEventListener("visibilitychange", onReturn, { signal });
  watchOtherTabs("token", reload, signal);
  session.follow({ onChange, onRefused, signal });
}
