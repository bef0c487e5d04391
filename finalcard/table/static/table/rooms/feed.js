// Follows a room's stream, for the lobby and for the table while the room's match is played.

import { request } from "../../shared/client/api.js";
import { read, write } from "../../shared/client/saved.js";
import { follow } from "../../shared/client/stream.js";
import { go } from "../../shared/ui/router.js";

export const roomPath = (code) => `/rooms/${encodeURIComponent(code)}`;

/** Goes to the room's running match, once: someone who comes back to the lobby may stay there. */
export function enterNewMatch(room) {
  if (room.status !== "playing" || read("entered", null) === room.match) return false;
  write("entered", room.match);
  go(`/match/${room.match}`, { replace: true });
  return true;
}

/** `onGone(words)` says why this player is no longer in the room. */
export function followRoom(room, me, { chat, onRoom, onGone, signal }) {
  const ticket = () => request("POST", `${roomPath(room.code)}/tickets`, {}, { retry: false });
  let after = 0;
  let isGone = false;

  function gone(words) {
    if (!isGone) onGone(words);
    isGone = true;
  }

  function onEvent(event) {
    const isNews = event.seq > room.version;
    after = event.seq;
    chat.add(event, isNews);
    if (isNews && event.type === "member_removed" && event.data.player.id === me.id) {
      gone("The host has removed you from the room.");
    }
  }

  follow({
    address: async () => (await ticket()).url,
    after: () => after,
    on: { message: onEvent, room: onRoom },
    isDrained: () => isGone,
    onRefused: () => gone("You are no longer in the room."),
    signal,
  });
}
