// What a member can do next. The lobby and the end of a match both show it.

import { seatWords } from "../../shared/client/places.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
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
  if (room.gone) return note(room.gone);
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
 * Call `draw` whenever the room changes. `waiting` is what someone who is not the host reads.
 * @param {Room} room
 * @param {{ start?: () => unknown, waiting: string }} choices
 */
export function createNextStep(room, { start = () => room.start(), waiting }) {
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
