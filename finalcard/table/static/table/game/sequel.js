// What a match belongs to, and so what follows it: another like it, a day's standings or a rematch.

import { request } from "../../shared/client/api.js";
import { mine } from "../../shared/client/player.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { createChat } from "../rooms/chat.js";
import { enterNewMatch, followRoom, roomPath } from "../rooms/feed.js";
import { startAgain } from "../screens/starting.js";
import { button } from "../../shared/ui/forms.js";
import { toast } from "../../shared/ui/notices.js";

const PREVIEW_LETTERS = 90;

/** The room whose latest match this is, if the player is in it. A view does not name its room. */
export async function roomOf({ id, daily, practice, my_seats: held }) {
  if (daily || practice || held.length > 1) return null;
  const room = (await mine("/rooms"))?.results.find(({ match }) => match === id);
  return room ? { room, me: await mine("/me") } : null;
}

function joinChat({ room, me }, drawer, signal, onRoom) {
  const unread = el("span.unread");
  const chat = createChat(room.code, me, ({ player, text }) => {
    if (chat.root.offsetParent) return;
    const letters = [...text];
    unread.textContent = Math.min(99, Number(unread.textContent) + 1);
    toast(
      `${player.name}: ${letters.slice(0, PREVIEW_LETTERS).join("")}${letters.length > PREVIEW_LETTERS ? "…" : ""}`,
      "chat",
    );
  });
  const chatButton = drawer.offer("chat", "Chat", chat.root, () => {
    unread.textContent = "";
    chat.scrollDown();
  });
  chatButton.append(unread);
  followRoom(room, me, { chat, onRoom, onGone: (words) => toast(words, "alert"), signal });
  return chatButton;
}

/** `membership` is what `roomOf` gave. */
export function createSequel(session, membership, drawer, signal) {
  let room = membership?.room;
  function onRoom(latest) {
    room = latest;
    if (room.match !== session.view.id) enterNewMatch(room);
  }
  const home = room
    ? { href: `#/room/${room.code}`, words: "Room" }
    : { href: "#/", words: "Home" };

  function again() {
    const { view } = session;
    const rematch = async () => onRoom(await request("POST", `${roomPath(room.code)}/start`, {}));
    const hasOthers = view.seats.some(
      ({ kind }, seat) => kind === "human" && !view.my_seats.includes(seat),
    );
    if (room && room.host === membership.me.id)
      return button(".btn-gold", rematch, icon("clockwise"), "Rematch");
    if (room) return el("p.waiting", null, "Stay here for the host’s rematch.");
    if (view.daily)
      return el(
        "a.btn.btn-gold",
        { href: `#/daily/${view.daily}` },
        icon("trophy"),
        "See the standings",
      );
    return (
      view.my_seats.length > 0 &&
      !hasOthers &&
      button(".btn-gold", () => startAgain(view), icon("clockwise"), "Play again")
    );
  }

  return { again, home, chatButton: membership && joinChat(membership, drawer, signal, onRoom) };
}
