// What a member can do next. The lobby and the end of a match both show it.

import { request } from "../../shared/client/api.js";
import { seatWords } from "../../shared/client/places.js";
import { el, listed, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { button } from "../../shared/ui/forms.js";
import { section } from "../../shared/ui/live.js";

/** @import { Room } from "./room.js" */

/** @param {...Dom.Child} words */
const note = (...words) => el("p.waiting", null, el("span", null, words));

/**
 * @param {Room} room
 * @param {() => unknown} start
 * @param {string} waiting
 * @returns {Dom.Child}
 */
function step(room, start, waiting) {
  if (room.gone) {
    const door = { href: `#/room/${room.code}` };
    return [note(room.gone), room.removal === "undone" && el("a.btn.btn-gold", door, "Join again")];
  }
  const table = { href: `#/match/${room.view.match}`, "data-key": "table" };
  if (room.isPlaying && room.isDeserted) {
    return [
      room.isHost && note("Nobody is at the table."),
      towardsAMatch(room, start, "Nobody is at the table. The host can start a new match."),
      room.seat && el("a.btn", table, "Go to the table"),
    ];
  }
  if (room.isPlaying) {
    if (!room.seat) {
      return [note("A match is under way. You play in the next one."), el("a.btn", table, "Watch")];
    }
    const words = note(seatWords(room.seat));
    words.classList.toggle("is-due", room.seat.on_turn);
    return [words, el("a.btn.btn-gold.btn-large", table, "Go to the table")];
  }
  return towardsAMatch(room, start, waiting);
}

/** @type {typeof step} */
function towardsAMatch(room, start, waiting) {
  if (room.isHost) {
    const again = room.isPlaying ? "Start a new match" : "Rematch";
    const words = room.view.match ? again : "Start the match";
    return button(".btn-gold.btn-large", start, icon("cards"), words);
  }
  if (!room.isAway(room.host)) return note(waiting);
  return [
    note("The host, ", el("bdi", null, room.host.name), ", is away."),
    button(".btn-gold.btn-large", () => room.makeHost(), icon("crown"), "Take over as host"),
  ];
}

/**
 * What the host may not have noticed about who would play, in sentences.
 * @param {Room} room
 */
async function absences(room) {
  const { match, members, size, options } = room.view;
  const seats = match ? (await request("GET", `/matches/${match}`)).seats : [];
  const isMember = (/** @type {Api.SeatView} */ { player }) =>
    members.some(({ id }) => id === player?.id);
  const gone = seats.filter((seat) => seat.kind === "human" && !isMember(seat));
  const away = options.turn_hours ? [] : members.filter((member) => room.isAway(member));
  /** @param {{ name: string }[]} people */
  const are = (people) =>
    `${listed(people.map(({ name }) => name))} ${people.length > 1 ? "are" : "is"}`;
  const bots = size - members.length;
  return [
    gone.length &&
      bots &&
      `${are(gone)} no longer in the room, so ${plural(bots, "bot")} will play.`,
    away.length && `${are(away)} away. A bot plays for anyone who does not come back.`,
  ].filter(Boolean);
}

/**
 * Resolves to whether a match has started.
 * @param {Room} room
 */
export async function startMatch(room) {
  const { members } = room.view;
  // Both at once, so that a change which is refused meanwhile still calls the start off.
  const [warnings] = await Promise.all([absences(room), room.saved()]);
  const isWanted =
    !warnings.length ||
    (await confirmed("Start without them?", warnings.join(" "), "Start anyway"));
  if (isWanted) await room.start(members);
  return isWanted;
}

/**
 * Call `draw` whenever the room changes. `waiting` is what someone who is not the host reads.
 * @param {Room} room
 * @param {{ start?: () => unknown, waiting: string }} choices
 */
export function createNextStep(room, { start = () => startMatch(room), waiting }) {
  const root = el(".next-step", { "aria-live": "polite" });
  const drawRoot = section(root);
  function draw() {
    const { gone, isPlaying, isDeserted, seat, isHost, host } = room;
    const hosting = (!isPlaying || isDeserted) && [isHost, room.isAway(host) && host.name];
    const state = [isPlaying && [seat], hosting];
    drawRoot([gone, room.view.match, state], () => step(room, start, waiting));
  }
  draw();
  return { root, draw };
}
