// Lays out the viewer, and draws its table.

import { el } from "../../shared/render/dom.js";
import { complain } from "../../shared/ui/notices.js";
import { show } from "../parts.js";
import { createStage, onSwipe } from "../stage.js";
import { createCaption } from "./caption.js";
import { createChart } from "./chart.js";
import { createDetails } from "./details.js";
import { createField } from "./field.js";
import { createHeader, titleOf } from "./header.js";
import { listenForKeys } from "./keys.js";
import { createLog } from "./log.js";
import { createReview } from "./review.js";
import { createTabs } from "./tabs.js";
import { createControls, createScrubber } from "./transport.js";
import { createLineControls, tryCard } from "./what-if.js";

/**
 * @param {import("./replay.js").Replay} replay
 * @param {{ reviewSeat?: string | null, tab?: string | null, seeksMistake?: boolean }} [options]
 */
export function showViewer(replay, { reviewSeat = null, tab = null, seeksMistake = false } = {}) {
  const { isStored } = replay.source;
  const stage = createStage(isStored ? (card) => tryCard(replay, card).catch(complain) : undefined);
  const review = createReview(replay, reviewSeat, seeksMistake, () => side.open("Review"));
  const field = isStored && replay.match.daily && createField(replay);
  const chart = createChart(replay);
  const side = createTabs(
    {
      Moves: createLog(replay),
      ...(isStored && { Review: review }),
      ...(field && { Others: field }),
      Match: createDetails(replay),
    },
    chart,
  );
  const line = createLineControls(replay);
  const caption = createCaption(replay, review.note, field?.strip);
  const dock = el(
    "section.dock",
    { "aria-label": "Playback" },
    caption,
    createScrubber(replay),
    createControls(replay),
    line.root,
  );
  const root = el(".viewer", null, createHeader(replay), line.ribbon, stage.root, dock, chart);
  root.append(side.root);
  show(titleOf(replay), root);
  side.choose(reviewSeat !== null ? "Review" : field && tab === "field" ? "Others" : "Moves");
  // The table is the dearest thing to draw, so steps that come faster than frames share one drawing.
  let frame = 0;
  replay.watch("cursor reel review line", (events) => {
    root.classList.toggle("is-what-if", Boolean(replay.line));
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      const near = replay.line?.seat ?? replay.nearSeat;
      stage.draw((replay.line ?? replay).view, { near, events: events ?? [] });
    });
  });
  replay.on("line", side.close);
  replay.on("dispute", () => side.open("Match"));
  onSwipe(stage.root, (direction) => replay.step("move", direction));
  listenForKeys(replay);
}
