// The current move in plain sentences, and the current event in its raw form.

import { el, fill } from "../../table/render/dom.js";
import { tell } from "../../table/render/sentences.js";
import { openDialog } from "../../table/ui/dialogs.js";
import { counted, glyphButton } from "../parts.js";

export const sentenceAt = (reel, seq) => tell(reel.event(seq), reel.view(seq).seats);

const timeOf = ({ at }) => `${at.slice(0, 10)} at ${at.slice(11, -1)} UTC`;

export function showRawEvent({ reel, seq }) {
  const event = reel.event(seq);
  openDialog(
    `Event ${counted(seq)}`,
    [
      el("p", null, sentenceAt(reel, seq)),
      el("p.muted.small", null, `Stored on ${timeOf(event)}. It is shown as this viewpoint may know it.`),
      el("pre.raw", { tabindex: 0, role: "group", "aria-label": "The event as JSON" }, JSON.stringify(event, null, 2)),
      el("p.small.muted", null, "Hash ", el("code.hex", null, reel.view(seq).hash)),
    ],
    { kind: "wide" },
  );
}

export function createCaption(replay) {
  const words = el("p.caption-words", { role: "status", tabindex: 0 });
  replay.watch("cursor reel", () => {
    const { reel, seq } = replay;
    const [first] = reel.commandAt(seq);
    const told = (event) => el(event.type === "turn_started" ? "span.muted" : "span", null, `${sentenceAt(reel, event.seq)} `);
    fill(words, reel.events(first, seq).map(told));
  });
  // Autoplay would otherwise bury a screen reader's user in speech.
  replay.watch("playback", () => (words.ariaLive = replay.isPlaying && replay.speed > 1 ? "off" : "polite"));
  // A long move overflows, and its newest sentence is the one to keep in sight.
  replay.on("cursor", () => requestAnimationFrame(() => (words.scrollTop = words.scrollHeight)));
  return el(".caption", null, words, glyphButton("code", "Raw event", () => showRawEvent(replay)));
}
