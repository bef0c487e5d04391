// A room's chat, with its comings and goings. Names and messages are only ever text nodes.

import { request } from "../../shared/client/api.js";
import { playSound } from "../game/sounds.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { explain } from "../../shared/ui/notices.js";
import { roomPath } from "./feed.js";

const LINES_KEPT = 300;
const LONGEST_MESSAGE = 500;
const NOTES = {
  member_joined: " joined",
  member_left: " left",
  member_removed: " was removed",
  host_changed: " is now the host",
};

/** `onHeard(data)` is called for each new message from someone else. */
export function createChat(code, me, onHeard = () => {}) {
  const lines = el(".chat-lines", { role: "log", "aria-label": "Messages", tabindex: 0 });
  const input = el("input", {
    "aria-label": "Message",
    placeholder: "Say something",
    maxlength: LONGEST_MESSAGE,
    autocomplete: "off",
    dir: "auto",
  });
  const error = el("p.error.small", { role: "alert" });
  const sender = el("button.btn.btn-icon", { "aria-label": "Send" }, icon("send"));
  const root = el(
    ".chat",
    null,
    lines,
    error,
    el("form.inline-form", { onsubmit: send }, input, sender),
  );
  let sending = Promise.resolve();

  const scrollDown = () => (lines.scrollTop = lines.scrollHeight);

  // The box clears at once, so that the next message can be typed while this one is on its way.
  function send(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    input.value = error.textContent = "";
    sending = sending
      .then(() => request("POST", `${roomPath(code)}/chat`, { text }))
      .catch((failure) => {
        error.textContent = explain(failure);
        input.value = `${text} ${input.value}`.trim();
      });
  }

  function add({ type, data }, isNews) {
    if (type !== "chat" && !(type in NOTES)) return;
    const isMine = data.player.id === me.id;
    const wasAtEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 40;
    const name = el("bdi", null, data.player.name);
    const line =
      type === "chat"
        ? el(
            isMine ? "p.said.is-mine" : "p.said",
            null,
            el("strong", null, name),
            el("span", { dir: "auto" }, data.text),
          )
        : el("p.chat-note", null, name, NOTES[type]);
    lines.ariaLive = isNews ? "polite" : "off";
    lines.append(line);
    if (lines.children.length > LINES_KEPT) lines.firstChild.remove();
    if (wasAtEnd || isMine) scrollDown();
    if (isNews && !isMine && type === "chat") {
      playSound("chat");
      onHeard(data);
    }
  }

  return { root, add, scrollDown };
}
