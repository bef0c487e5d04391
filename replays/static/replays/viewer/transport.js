// The scrubber with its marks, and the buttons that step and play.

import { el, fill } from "../../shared/render/dom.js";
import { button } from "../../shared/ui/forms.js";
import { counted, glyph, glyphButton } from "../parts.js";
import { countUpTo } from "../reel.js";
import { showKeys } from "./keys.js";
import { SPEEDS } from "./replay.js";
import { askWhatIf } from "./what-if.js";

/**
 * @import { Glyph } from "../parts.js"
 * @import { Replay } from "./replay.js"
 */

const MARK_SLOTS = 240; // marks closer together than this can show are drawn as one

/** @param {Replay} replay */
function placeOf({ reel, seq }) {
  const moves = reel.commands.length - 1; // the first command only starts the match
  const made = countUpTo(reel.commands, seq) - 1;
  return made ? `Move ${counted(made)} of ${counted(moves)}` : "The deal";
}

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
      marked("inaccuracy", judged("inaccuracy"), "Slip"),
      marked("mistake", judged("mistake"), "Mistake"),
    );
  });
  replay.watch("cursor reel", () => {
    slider.value = String(replay.seq);
    slider.ariaValueText = `${placeOf(replay)}, round ${replay.view.round}`;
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
  replay.watch("cursor reel", () => (place.textContent = placeOf(replay)));
  const whatIf = button(".btn-small.btn-gold.what-if", () => askWhatIf(replay), "What if?");
  replay.watch("match", () => (whatIf.hidden = !replay.isOpen || !replay.source.isStored));

  const steps = [
    stepper("roundBack", "round", -1),
    stepper("back", "move", -1),
    play,
    stepper("next", "move", 1),
    stepper("roundOn", "round", 1),
  ];
  const keys = glyphButton("help", "Keyboard keys", showKeys, ".btn-quiet.for-keyboards");
  return el(
    ".playback",
    null,
    place,
    el(".steps", null, steps),
    el(".playback-end", null, speed, keys, whatIf),
  );
}
