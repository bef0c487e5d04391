// What a match belongs to, and so what follows it: another like it, a day's standings or a rematch.

import { mine } from "../../shared/client/player.js";
import { read } from "../../shared/client/saved.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { button } from "../../shared/ui/forms.js";
import { createRematch } from "../pools/rematch.js";
import { createChat } from "../rooms/chat.js";
import { createNextStep } from "../rooms/next-step.js";
import { Room } from "../rooms/room.js";
import { startAgain } from "../screens/starting.js";
import { backToTournament } from "../tournaments/entry.js";
import { isOwnBranch, tryAgain } from "./playing-on.js";

/**
 * @import { Drawer } from "./drawer.js"
 * @typedef {ReturnType<typeof createSequel>} Sequel
 */

/**
 * The room that a match was played in, if the player is a member. A view does not name its room.
 * @param {Api.View} view
 * @param {AbortSignal} signal
 */
export async function roomOf({ id, daily, practice, my_seats: held }, signal) {
  if (daily || practice || held.length > 1) return null;
  const [found] = (await mine(`/rooms?match=${id}`))?.results ?? [];
  const me = found && (await mine("/me"));
  return me ? Room.open(found, me, signal) : null;
}

/**
 * Follows the room, and gives the button that opens its chat, if it has one. Someone who was
 * typing in the lobby types on.
 * @param {Room} room
 * @param {Drawer} drawer
 */
export function joinChat(room, drawer) {
  if (room.view.pool) {
    room.follow(() => {});
    return null;
  }
  const chat = createChat(room);
  const opener = drawer.offer("chat", "Chat", chat.root, chat.scrollDown);
  opener.append(chat.unread);
  room.follow(chat.add);
  room.addEventListener("change", () => room.gone && chat.shut(room.gone));
  function resume() {
    if (!chat.input.value) return;
    opener.click();
    chat.input.focus();
  }
  return { opener, resume };
}

/**
 * The code of the room whose invitation led here.
 * @param {Api.View} view
 */
function invitedTo({ id }) {
  const { match, code } = read("watching", { match: "", code: "" });
  return match === id ? code : null;
}

/** @param {Api.View} view */
function againAlone(view) {
  if (isOwnBranch(view)) return tryAgain(view);
  if (view.daily) {
    const standings = { href: `#/daily/${view.daily}` };
    return el("a.btn.btn-gold", standings, icon("trophy"), "See the standings");
  }
  const hasOthers = view.seats.some(
    ({ kind }, seat) => kind === "human" && !view.my_seats.includes(seat),
  );
  if (hasOthers || view.my_seats.length === 0) return null;
  const words = view.practice ? "Play a match that counts" : "Play again";
  return button(".btn-gold", () => startAgain(view), icon("clockwise"), words);
}

/**
 * Each part has a `draw`, to be called on each "change" of `changes` while it is shown.
 * @param {Api.View} view
 * @param {Room | null} room
 * @param {Api.TournamentSummary | null} tournament
 */
export function createSequel(view, room, tournament) {
  function homePath() {
    const code = room ? !room.gone && !room.view.pool && room.code : invitedTo(view);
    return code ? `/room/${code}` : "/";
  }

  /** @param {...Dom.Child} before */
  function home(...before) {
    const words = el("span");
    const root = el("a.btn", null, before, words);
    function draw() {
      root.href = `#${homePath()}`;
      words.textContent = homePath() === "/" ? "Home" : "Room";
    }
    return { root, draw };
  }

  function again() {
    if (!room)
      return { root: tournament ? backToTournament(tournament) : againAlone(view), draw() {} };
    if (room.view.pool) return createRematch(room, view);
    return createNextStep(room, { waiting: "Stay here for the host’s rematch." });
  }

  /** @param {() => void} makeWay Closes whatever covers the table. */
  function toChat(makeWay) {
    function open() {
      makeWay();
      document.querySelector('.game-bar [aria-label="Chat"][aria-expanded="false"]')?.click();
    }
    return room && !room.gone && !room.view.pool && button("", open, icon("chat"), "Chat");
  }

  return { again, home, toChat, homePath, changes: room ?? new EventTarget() };
}
