// The current move in plain sentences, and the current event in its raw form.

import { el, fill, sentences } from "../../shared/render/dom.js";
import { standInShares, whyPlayGoesOn } from "../../shared/render/outcomes.js";
import { tell } from "../../shared/render/sentences.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { counted, glyphButton } from "../parts.js";
import { adviceFor } from "./what-if.js";

/**
 * @import { Reel } from "../reel.js"
 * @import { Replay } from "./replay.js"
 */

const LONG_CAPTION = 70;

/**
 * @param {Reel} reel
 * @param {number} seq
 */
export function sentenceAt(reel, seq) {
  const [event, view] = [reel.event(seq), reel.view(seq)];
  const isUndone = view.voided && event.data.command?.reason !== "voided";
  return sentences(
    tell(event),
    event.type === "round_ended" && whyPlayGoesOn(view),
    event.type === "match_finished" &&
      standInShares(view)
        .map((share) => `${share}.`)
        .join(" "),
    isUndone && "An admin has since voided the match.",
  );
}

/** @param {Api.Event} event */
const timeOf = ({ at }) => `${at.slice(0, 10)} at ${at.slice(11, -1)} UTC`;

/**
 * Indented, but with each hand or list of numbers on one line.
 * @param {Api.Event} event
 */
const asJson = (event) =>
  JSON.stringify(event, null, 2).replace(
    /\[\s+([^[\]{}]*?)\s+\]/g,
    (_, items) => `[${items.replace(/\n\s*/g, " ")}]`,
  );

/** @param {Replay} replay */
export function showRawEvent({ reel, seq }) {
  const event = reel.event(seq);
  openDialog(
    `Event ${counted(seq)}`,
    [
      el("p", null, sentenceAt(reel, seq)),
      el(
        "p.muted.small",
        null,
        `Stored on ${timeOf(event)}. It is shown as this viewpoint may know it.`,
      ),
      el(
        "pre.raw",
        { tabindex: 0, role: "group", "aria-label": "The event as JSON" },
        asJson(event),
      ),
      el("p.small.muted", null, "Hash ", el("code.hex", null, reel.view(seq).hash)),
    ],
    { kind: "wide" },
  );
}

/**
 * @param {Replay} replay
 * @param {HTMLElement} note
 * @param {HTMLElement} [below]
 */
export function createCaption(replay, note, below) {
  const words = el("p.caption-words", { role: "status", tabindex: 0 });
  replay.watch("cursor reel line", () => {
    const { line } = replay;
    const { reel, seq } = line ?? replay;
    const [first] = reel.commandAt(seq);
    /** @param {Api.Event} event */
    const told = (event) =>
      el(
        event.type === "turn_started" ? "span.muted" : "span",
        null,
        `${sentenceAt(reel, event.seq)} `,
      );
    const advice = line && adviceFor(line);
    // Of the events that only repeat something, just the one on show is told.
    const events = reel
      .events(first, seq)
      .filter((each) => !each.minor || (each.seq === seq && !advice));
    fill(words, events.map(told), advice && el("span.advice", null, advice));
    words.classList.toggle("is-long", words.textContent.length > LONG_CAPTION);
  });
  // Autoplay would otherwise bury a screen reader's user in speech.
  replay.watch(
    "playback",
    () => (words.ariaLive = replay.isPlaying && replay.speed > 1 ? "off" : "polite"),
  );
  // A long move overflows. Part-way through it the newest sentence matters most, and after it the first.
  const scroll = () =>
    (words.scrollTop =
      !replay.line && replay.reel.event(replay.seq).type === "turn_started"
        ? 0
        : words.scrollHeight);
  replay.on("cursor line", () => requestAnimationFrame(scroll));
  return el(
    ".caption",
    null,
    words,
    glyphButton("code", "Raw event", () => showRawEvent(replay), ".btn-quiet.raw-button"),
    note,
    below,
  );
}
