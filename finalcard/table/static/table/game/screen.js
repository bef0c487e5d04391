// The game screen: joins a match's session to the table, the controls and everything around them.

import { serviceNow } from "../../shared/client/api.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { motionIsWelcome } from "../../shared/render/motion.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { createTable } from "../../shared/render/table.js";
import { closeDialogs } from "../../shared/ui/dialogs.js";
import { button, iconButton } from "../../shared/ui/forms.js";
import { complain } from "../../shared/ui/notices.js";
import { returnHere, setTitle } from "../../shared/ui/router.js";
import { createCommentary } from "./commentary.js";
import { createControls } from "./controls.js";
import { createDrawer } from "./drawer.js";
import { createMute, openMenu } from "./menu.js";
import { createMoves, dropDoubleTaps } from "./moves.js";
import { createPopups } from "./popups.js";
import { createPrivacy, mustHandOver } from "./privacy.js";
import { createSequel, roomOf } from "./sequel.js";
import { Session } from "./session.js";
import { playSound } from "./sounds.js";
import { noteTurn, showEnd, showRound } from "./summary.js";

const LAST_CARD_MS = 1300;
const TICKING_SECONDS = 5;

/** The table as the round ended. The service deals again at once, so no view ever shows it. */
function lastMoment(before, view, events) {
  const ending = events.slice(0, events.findLastIndex(({ type }) => type === "round_ended") + 1);
  const { card = before.top, colour = before.colour } =
    ending.findLast(({ type }) => type === "card_played")?.data ?? {};
  const seats = view.seats.map((seat, number) => {
    const hand = view.last_round.hands[number];
    return { ...seat, cards: hand.length, hand: before.seats[number].hand && hand };
  });
  const still = { turn: null, legal: [], drawn: null, uncalled: null, debt: 0, deadline: null };
  return [
    { ...before, ...still, seats, top: card, colour, winners: view.last_round.winners },
    ending,
  ];
}

export async function gameScreen({ id, signal, show }) {
  const session = await Session.open(id);
  const membership = await roomOf(session.view);
  if (signal.aborted) return;
  const me = session.isShared ? null : session.view.seat;
  let shown = session.view;
  let near = shown.seat ?? shown.my_seats[0] ?? 0;
  let roundsSummarised = shown.last_round?.round ?? 0;
  let hasEnded = false;
  let held = null; // the events that wait while a round's last card is on show
  let clockShown = null;

  const moves = createMoves(
    session,
    () => shown,
    () => controls.draw(shown),
  );
  const stage = el(".stage");
  const taps = {
    onCard: (card, { currentTarget }) => moves.play(card, currentTarget),
    onPile: ({ currentTarget }) => moves.make({ type: "draw" }, currentTarget),
  };
  const table = createTable(stage, shown.my_seats.length ? taps : {});
  const controls = createControls(moves, table, signal);
  const privacy = createPrivacy(session, moves, table);
  const popups = createPopups(signal);
  const commentary = createCommentary();
  const drawer = createDrawer();
  const mute = createMute();
  const sequel = createSequel(session, membership, drawer, signal);
  const away = el(
    ".banner",
    null,
    el("p.grow", null, "A bot is playing your seat."),
    button(".btn-gold.btn-small", () => session.comeBack(), "Take it back"),
  );
  const results = el(
    ".control-row",
    null,
    button(".btn-gold", summariseMatch, icon("trophy"), "See the result"),
  );

  function summariseMatch() {
    showEnd(session.view, me, sequel);
  }

  const isAwaited = (view) =>
    me !== null && view.turn === me && Boolean(membership || view.deadline);

  function drawClock() {
    const left = shown.deadline && Math.ceil((Date.parse(shown.deadline) - serviceNow()) / 1000);
    const seconds = shown.deadline ? Math.max(0, Math.min(left, shown.options.turn_seconds)) : null;
    if (seconds === clockShown) return;
    clockShown = seconds;
    table.setClock(seconds);
    if (seconds && seconds <= TICKING_SECONDS && shown.turn === shown.seat) playSound("tick");
  }

  function draw(view, events = []) {
    const isMyTurn = view.turn !== null && view.turn === view.seat;
    if (isMyTurn && shown.turn !== view.turn) playSound("turn");
    shown = view;
    near = view.seat ?? (view.my_seats.includes(view.turn) ? view.turn : near);
    moves.settle(view);
    table.draw(view, { near, events });
    controls.draw(view);
    if (session.isShared) privacy.draw(view);
    away.hidden = !session.isAway;
    results.hidden = view.status === "playing";
    setTitle(isMyTurn ? "Your turn" : "At the table");
    noteTurn(isAwaited(view));
    drawClock();
  }

  function endRound(events) {
    const { view } = session;
    const seenLive = motionIsWelcome() && events.some(({ type }) => type === "round_ended");
    roundsSummarised = view.last_round?.round ?? 0;
    hasEnded = view.status !== "playing";
    if (hasEnded) draw(view, events);
    else if (seenLive) draw(...lastMoment(shown, view, events));
    if (hasEnded) returnHere(false);
    else if (session.isShared) session.conceal();
    held = events.slice(events.findLastIndex(({ type }) => type === "round_ended") + 1);

    function summarise() {
      if (signal.aborted) return;
      const since = hasEnded ? [] : held;
      held = null;
      closeDialogs();
      if (!hasEnded && isRoundOver(session.view)) return endRound(since);
      draw(session.view, since);
      if (hasEnded) summariseMatch();
      else showRound(session.view, me);
      noteTurn(isAwaited(shown));
    }
    if (seenLive) setTimeout(summarise, LAST_CARD_MS);
    else summarise();
  }

  const isRoundOver = (view) =>
    view.status === "playing" ? (view.last_round?.round ?? 0) > roundsSummarised : !hasEnded;

  function onChange(view, events) {
    const isNews = ({ seq }) => seq > session.openedAt;
    const news = events.filter(isNews);
    commentary.add(events, view, me, isNews);
    if (held) return held.push(...news);
    popups.react(news, view, me);
    if (isRoundOver(view)) return endRound(news);
    if (mustHandOver(session)) session.conceal();
    draw(session.view, news);
  }

  function restyle() {
    mute.draw();
    draw(shown);
  }

  const bar = el(
    "header.game-bar",
    null,
    el("h1.visually-hidden", null, `A match of ${rulesetName(shown.ruleset)}`),
    iconButton("menu", "Menu", () => openMenu(session, sequel, restyle)),
    commentary.latest,
    drawer.offer("list", "Moves", commentary.list),
    sequel.chatButton,
    mute.root,
  );
  table.centre.append(popups.root);
  controls.root.append(results);
  const board = el(
    ".board",
    null,
    bar,
    away,
    stage,
    controls.root,
    privacy.screen,
    privacy.lateCall,
  );
  show(el(".game", null, board, drawer.root, commentary.spoken));

  const isFreshDeal = shown.turn_id === 0;
  draw(shown, isFreshDeal ? [{ type: "round_dealt", data: {} }] : []);
  if (shown.status === "playing") returnHere(shown.my_seats.length > 0);
  else endRound([]);
  dropDoubleTaps(signal);
  const ticking = setInterval(drawClock, 250);
  signal.addEventListener("abort", () => clearInterval(ticking));
  session.follow({ onChange, onRefused: complain, signal });
}
