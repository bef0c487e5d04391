// A room's chat, with its comings and goings. Names and messages are only ever text nodes.

import { request } from "../../shared/client/api.js";
import { places } from "../../shared/client/places.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { appealButton } from "../../shared/ui/appealing.js";
import { explain, toast } from "../../shared/ui/notices.js";
import { reportButton } from "../../shared/ui/reporting.js";
import { playSound } from "../game/sounds.js";
import { changeWords } from "../screens/options.js";

/** @import { Room } from "./room.js" */

const LINES_KEPT = 300;
const LONGEST_MESSAGE = 500;
const PREVIEW_LETTERS = 90;
const MOST_COUNTED = 99;
/** @type {Partial<Record<Api.RoomEvent["type"], string>>} */
const NOTES = {
  member_joined: " joined",
  member_renamed: " has a new name",
  member_left: " left",
  member_removed: " was removed",
  host_changed: " is now the host",
};

/** Each room's box, which goes with the player between its lobby and its table. */
const boxes = /** @type {Map<string, HTMLInputElement>} */ (new Map());

/** @param {string} whose */
function boxOf(whose) {
  const attributes = { "aria-label": "Message", placeholder: "Say something", dir: "auto" };
  if (!boxes.has(whose)) {
    boxes.set(
      whose,
      el("input", { ...attributes, maxlength: LONGEST_MESSAGE, autocomplete: "off" }),
    );
  }
  return boxes.get(whose);
}

/** @param {Api.RoomEvent["data"]} said */
function preview({ player, text }) {
  const letters = [...text];
  const more = letters.length > PREVIEW_LETTERS ? "…" : "";
  toast(`${player.name}: ${letters.slice(0, PREVIEW_LETTERS).join("")}${more}`, "chat");
}

/**
 * @param {Room} room
 * @param {number} seq
 * @param {Api.RoomEvent["data"]} said
 */
function reporter(room, seq, { player, text }) {
  const about = { room: room.code, seq };
  const node = reportButton({ label: `${player.name}’s message`, about, quote: text });
  node.ariaLive = "off"; // or a screen reader would end every message with its name
  return node;
}

/**
 * A line keeps the name that it was written under.
 * @param {Room} room
 * @param {Api.RoomEvent} event
 */
function lineOf(room, { type, seq, data }) {
  if (type === "settings_changed") {
    const changes = changeWords(data.changed ?? {}).join(", ");
    return changes && el("p.chat-note", null, `The host changed the rules: ${changes}`);
  }
  if (type !== "chat" && !(type in NOTES)) return null;
  const name = el("bdi", null, data.player.name);
  if (data.was) return el("p.chat-note", null, el("bdi", null, data.was), " is now ", name);
  if (type !== "chat") return el("p.chat-note", null, name, NOTES[type]);
  const isMine = data.player.id === room.me;
  return el(
    isMine ? "p.said.is-mine" : "p.said",
    null,
    el("strong", null, name),
    el("span", { dir: "auto" }, data.text),
    !isMine && reporter(room, seq, data),
  );
}

/**
 * A message that comes while the chat is out of sight is previewed, and counted in `unread`.
 * @param {Room} room
 */
export function createChat(room) {
  const lines = el(".chat-lines", { role: "log", "aria-label": "Messages", tabindex: 0 });
  const input = boxOf(`${room.code} ${room.me}`);
  const error = el("p.error.small", { role: "alert" });
  const sender = el("button.btn.btn-icon", { "aria-label": "Send" }, icon("send"));
  const form = el("form.inline-form", { onsubmit: send }, input, sender);
  const root = el(".chat", null, lines, error, form);
  const unread = el("span.unread");
  /** @type {Promise<unknown>} */
  let sending = Promise.resolve();
  let isInSight = false;
  const seenBefore = places().find((place) => place.room === room.code)?.seen_to ?? Infinity;
  const divider = el("p.chat-new", null, "New messages");
  /** The last message from someone else, and the last that the service knows to have been read. */
  let [latest, saved] = [0, seenBefore];
  let isSaving = false;

  async function markSeen() {
    if (!isInSight || document.hidden || isSaving || latest <= saved || room.gone) return;
    isSaving = true;
    const seq = (saved = latest);
    // If this fails, they are only shown as new once more.
    await request("PUT", `${room.path}/seen`, { seq }, { retry: false }).catch(() => {});
    isSaving = false;
    markSeen();
  }

  const scrollDown = () => (lines.scrollTop = lines.scrollHeight);

  // The box clears at once, so that the next message can be typed while this one is on its way.
  /** @param {Event} event */
  function send(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    input.value = error.textContent = "";
    sending = sending
      .then(() => request("POST", `${room.path}/chat`, { text }))
      .catch((failure) => {
        error.textContent = explain(failure);
        if (failure.code === "muted") error.append(" ", appealButton({ against: "muted" }));
        input.value = `${text} ${input.value}`.trim();
      });
  }

  /**
   * @param {Api.RoomEvent} event
   * @param {boolean} isNews
   */
  function add(event, isNews) {
    const { type, seq, data } = event;
    const line = lineOf(room, event);
    if (!line) return;
    const isMine = data.player?.id === room.me;
    const wasAtEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 40;
    if (isNews && type === "settings_changed" && !room.isHost) toast(line.textContent, "help");
    lines.ariaLive = isNews ? "polite" : "off";
    const isUnread = type === "chat" && !isMine && (isNews || seq > seenBefore);
    if (isUnread && !isNews && !divider.parentNode) lines.append(divider);
    lines.append(line);
    if (lines.children.length > LINES_KEPT) lines.firstChild.remove();
    if (wasAtEnd || isMine) scrollDown();
    if (isNews && isMine && type === "host_changed") toast("You are now the host.", "crown");
    if (!isUnread) return;
    latest = seq;
    markSeen();
    if (!isInSight) unread.textContent = `${Math.min(MOST_COUNTED, +unread.textContent + 1)}`;
    if (!isNews) return;
    playSound("chat");
    if (!isInSight || document.querySelector("dialog[open]")) preview(data);
  }

  // The newest line is just above the box, so that is what must be on screen.
  new IntersectionObserver((changes) => {
    isInSight = changes.at(-1).isIntersecting;
    markSeen();
    if (!isInSight || !unread.textContent) return;
    unread.textContent = "";
    scrollDown();
  }).observe(form);
  room.addEventListener("change", markSeen); // which also comes when a hidden page is returned to

  /** @param {string} why */
  function shut(why) {
    form.hidden = true;
    lines.replaceChildren(); // nothing would tell this page that a line had been erased
    error.textContent = why;
  }
  return { root, input, unread, add, scrollDown, shut };
}
