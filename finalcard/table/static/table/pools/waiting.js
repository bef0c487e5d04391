// Waiting in a pool for strangers. Opening the screen takes a place, and leaving it gives that up.

import { Problem, request, serviceNow } from "../../shared/client/api.js";
import { refreshPlaces } from "../../shared/client/places.js";
import { asAnyone, asPlayer } from "../../shared/client/player.js";
import { poll } from "../../shared/client/polling.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { follow } from "../../shared/client/stream.js";
import { offerEntropy } from "../../shared/proof/kept.js";
import { el, plural, sentences } from "../../shared/render/dom.js";
import { duration } from "../../shared/render/durations.js";
import { icon } from "../../shared/render/icons.js";
import { avatar } from "../../shared/render/seats.js";
import { button, segments } from "../../shared/ui/forms.js";
import { section } from "../../shared/ui/live.js";
import { page, panel } from "../../shared/ui/page.js";
import { go, reload } from "../../shared/ui/router.js";
import { playSound } from "../game/sounds.js";

/** @import { Visit } from "../../shared/ui/router.js" */

const BOTS_AFTER_MS = 10_000;
const COUNT_EVERY_MS = 3000;
const TICK_MS = 500;

/** A new place waits for this, or it could be the one that is being given up. @type {Promise<unknown>} */
let leaving = Promise.resolve();

/**
 * If the match is already starting, the player is called to it from wherever they have gone.
 * @param {Api.Room} room
 */
function leave({ code }) {
  leaving = request("POST", `/rooms/${code}/leave`, {}, { retry: false })
    .catch((error) => error instanceof Problem || reportError(error))
    .then(refreshPlaces);
}

/** @param {Api.Pool} pool */
const rulesOf = ({
  options: { target_score: target, turn_seconds: seconds, forfeit_after: most },
}) =>
  `First to ${target} points, with ${seconds} seconds a turn. Miss ${most} turns in a row, and you lose.`;

/** @param {Api.Room} room */
function seatsOf({ members, size }) {
  const taken = members.map((member) =>
    el("li", null, avatar(member), el("bdi", null, member.name)),
  );
  const empty = Array.from({ length: size - members.length }, () =>
    el("li.is-empty", null, el("span.pool-chair", null, icon("person")), "Empty seat"),
  );
  return [...taken, ...empty];
}

/**
 * @param {Api.Room} room
 * @param {boolean} isHeld
 */
function headline({ members, size, starts_at: startsAt }, isHeld) {
  if (startsAt) return "The table is full. Dealing…";
  if (isHeld) return "You have abandoned recent matches, so you wait longer.";
  const wanted = size - members.length;
  return size === 2 ? "Looking for an opponent…" : `Looking for ${plural(wanted, "more player")}…`;
}

/** @param {Visit & { id: string }} visit */
export async function poolScreen({ id, signal, show }) {
  await leaving;
  let room = await asPlayer("POST", `/pools/${id}/join`, {});
  let pools = /** @type {Api.Pool[]} */ ([]);
  let isOut = false;
  const began = Date.now();
  const giveUp = () => room.match || isOut || leave(room);
  if (signal.aborted) return giveUp();
  signal.addEventListener("abort", giveUp);
  if (room.match) return go(`/match/${room.match}`, { replace: true });

  const [choice, status, offer] = [
    el(".contents"),
    el("p.pool-status", { role: "status" }),
    el(".stack"),
  ];
  const [seats, timer] = [el("ul.pool-seats"), el("p.muted.centred", { role: "timer" })];
  const [drawChoice, drawStatus, drawSeats, drawOffer] = [choice, status, seats, offer].map(
    section,
  );
  let offering = offerEntropy(room);

  /** @param {Api.Room} latest */
  function accept(latest) {
    if (signal.aborted || latest.version < room.version) return;
    room = latest;
    if (room.match) {
      playSound("turn");
      return go(`/match/${room.match}`, { replace: true });
    }
    offering = offering.then(() => offerEntropy(room));
    draw();
  }

  async function playBots() {
    await offering;
    accept(await request("POST", `/rooms/${room.code}/start`, {}));
  }

  async function cancel() {
    if (!isOut) await request("POST", `/rooms/${room.code}/leave`, {});
    isOut = true;
    go("/", { replace: true });
  }

  function draw() {
    const heldFor = Math.ceil((Date.parse(room.paired_from) - serviceNow()) / 1000);
    const [isHeld, waited] = [heldFor > 0, Date.now() - began];
    const words = isOut ? "You are no longer waiting." : headline(room, isHeld);
    const pool = pools.find((each) => each.id === id);
    /** @param {Api.Pool} each */
    const label = ({ name, waiting }) => `${name} · ${waiting} waiting`;
    drawChoice(pools, () => [
      segments(
        "Table",
        pools.map((each) => [each.id, label(each)]),
        id,
        (other) => go(`/pool/${other}`, { replace: true }),
      ),
      pool && el("p.muted.small", null, rulesOf(pool)),
    ]);
    drawStatus(words, () => words);
    drawSeats([room.members, isOut], () => !isOut && seatsOf(room));
    timer.hidden = isOut;
    timer.textContent = isHeld
      ? `The search begins in ${duration(heldFor)}.`
      : `Waited ${duration(Math.floor(waited / 1000))}`;
    const offersBots = !room.starts_at && (isHeld || waited >= BOTS_AFTER_MS);
    const bots = room.size - room.members.length;
    drawOffer([isOut, offersBots && bots], () => {
      if (isOut) return button(".btn-gold", reload, "Look again");
      const note = sentences(
        `${plural(bots, "bot")} would take the empty ${bots > 1 ? "seats" : "seat"}.`,
        "That match is not rated.",
      );
      const play = button(
        "",
        playBots,
        icon("bot"),
        bots > 1 ? "Play with bots" : "Play with a bot",
      );
      return offersBots && [play, el("p.muted.small.centred", null, note)];
    });
  }

  async function count() {
    pools = (await asAnyone("GET", "/pools")).results;
    draw();
    return COUNT_EVERY_MS;
  }

  follow({
    address: async () =>
      (await request("POST", `/rooms/${room.code}/tickets`, {}, { retry: false })).url,
    after: () => room.version,
    on: { room: accept },
    caughtUpAt: "room",
    onRefused: () => {
      isOut = true;
      draw();
    },
    signal,
  });
  poll(count, signal);
  const ticking = setInterval(draw, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticking));
  watchOtherTabs("token", () => go("/", { replace: true }), signal);
  draw();
  const table = panel(null, status, seats, timer, button("", cancel, "Cancel"));
  show(page("Play a stranger", [table, offer, panel(null, choice)]));
}
