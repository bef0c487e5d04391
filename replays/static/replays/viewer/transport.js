// The scrubber with its marks, and the buttons that step and play.

import { el, fill } from "../../shared/render/dom.js";
import { counted, glyph, glyphButton } from "../parts.js";
import { showKeys } from "./keys.js";
import { SPEEDS } from "./replay.js";

/**
 * @import { Glyph } from "../parts.js"
 * @import { Replay } from "./replay.js"
 */

const MARK_SLOTS = 240; // marks closer together than this can show are drawn as one

/** @param {Replay} replay */
export function createScrubber(replay) {
  const slider = el("input", {
    type: "range",
    min: 1,
    "aria-label": "Event",
    oninput: () => replay.go(slider.valueAsNumber),
  });
  const marks = el(".marks", { "aria-hidden": true });
  const root = el(".scrubber", null, marks, slider);
  /** @param {number} seq */
  const along = (seq) => (seq - 1) / Math.max(1, replay.reel.length - 1);

  /**
   * @param {string} kind
   * @param {number[]} seqs
   * @param {string} [title]
   */
  function marked(kind, seqs, title) {
    const slots = new Map(seqs.map((seq) => [Math.round(along(seq) * MARK_SLOTS), seq]));
    /** @param {number} seq */
    const mark = (seq) =>
      el(`span.mark.mark-${kind}`, { "--along": along(seq), title, onclick: () => replay.go(seq) });
    return [...slots.values()].map(mark);
  }

  replay.watch("reel filter review", () => {
    /** @param {Api.Decision["mark"]} mark */
    const judged = (mark) =>
      (replay.review?.decisions ?? []).filter((each) => each.mark === mark).map(({ at }) => at);
    slider.max = String(replay.reel.length);
    fill(
      marks,
      marked("round", replay.reel.deals.slice(1)),
      replay.filter && marked("found", replay.listed),
      marked("inaccuracy", judged("inaccuracy"), "Inaccuracy"),
      marked("mistake", judged("mistake"), "Mistake"),
    );
  });
  replay.watch("cursor reel", () => {
    slider.value = String(replay.seq);
    slider.ariaValueText = `${replay.seq} of ${replay.reel.length}, round ${replay.view.round}`;
    slider.style.setProperty("--along", String(along(replay.seq)));
  });
  return root;
}

/** @param {Replay} replay */
export function createControls(replay) {
  /**
   * @param {Glyph} name
   * @param {Parameters<Replay["step"]>[0]} unit
   * @param {number} direction
   */
  const stepper = (name, unit, direction) =>
    glyphButton(name, `${direction > 0 ? "Next" : "Previous"} ${unit}`, () =>
      replay.step(unit, direction),
    );
  const play = glyphButton("play", "Play", () => replay.togglePlay(), ".btn-gold.play");
  const speed = el(
    "select.speed",
    { "aria-label": "Speed", onchange: () => replay.setSpeed(Number(speed.value)) },
    SPEEDS.map((value) => el("option", { value }, `${value}×`)),
  );
  const place = el("span.place");

  replay.watch("playback", () => {
    play.ariaLabel = play.title = replay.isPlaying ? "Pause" : "Play";
    fill(play, glyph(replay.isPlaying ? "pause" : "play"));
    speed.value = String(replay.speed);
  });
  replay.watch(
    "cursor reel",
    () => (place.textContent = `Event ${counted(replay.seq)} of ${counted(replay.reel.length)}`),
  );

  const steps = [
    stepper("roundBack", "round", -1),
    stepper("moveBack", "move", -1),
    stepper("back", "event", -1),
    play,
    stepper("next", "event", 1),
    stepper("moveOn", "move", 1),
    stepper("roundOn", "round", 1),
  ];
  const keys = glyphButton("help", "Keyboard keys", showKeys, ".btn-quiet.for-keyboards");
  return el(
    ".playback",
    null,
    place,
    el(".steps", null, steps),
    el(".playback-end", null, speed, keys),
  );
}
