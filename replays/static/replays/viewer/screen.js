// Lays out the viewer, and draws its table.

import { el } from "../../shared/render/dom.js";
import { createTable } from "../../shared/render/table.js";
import { show } from "../parts.js";
import { createCaption } from "./caption.js";
import { createChart } from "./chart.js";
import { createDetails } from "./details.js";
import { createField } from "./field.js";
import { createHeader, titleOf } from "./header.js";
import { listenForKeys } from "./keys.js";
import { createLog } from "./log.js";
import { createReview } from "./review.js";
import { createControls, createScrubber } from "./transport.js";

const LEAST_SCALE = 0.9;

/**
 * @import { Replay } from "./replay.js"
 * @param {Record<string, { root: HTMLElement, onShow?: () => void }>} panels
 */

function createTabs(panels) {
  const names = Object.keys(panels);
  const tabs = names.map((name) => {
    const [id, panel] = [`tab-${name}`, `panel-${name}`];
    Object.assign(panels[name].root, { id: panel, role: "tabpanel" }).setAttribute(
      "aria-labelledby",
      id,
    );
    return el(
      "button.tab",
      { id, type: "button", role: "tab", "aria-controls": panel, onclick: () => choose(name) },
      name,
    );
  });

  /** @param {string} chosen */
  function choose(chosen) {
    names.forEach((name, index) => {
      Object.assign(tabs[index], {
        ariaSelected: name === chosen,
        tabIndex: name === chosen ? 0 : -1,
      });
      panels[name].root.hidden = name !== chosen;
    });
    panels[chosen].onShow?.();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // A tab that was clicked has the focus too, and then the arrows should still step the replay.
    if (!step || !byKeyboard) return;
    event.preventDefault();
    const next =
      (tabs.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + step + tabs.length) %
      tabs.length;
    choose(names[next]);
    tabs[next].focus();
  }
  let byKeyboard = false;
  /** @param {Dom.Heard<FocusEvent>} event */
  const onfocusin = ({ target }) => (byKeyboard = target.matches(":focus-visible"));

  const list = el(".tabs", { role: "tablist", onkeydown, onfocusin }, tabs);
  const root = el(
    "section.side",
    { "aria-label": "About this match" },
    list,
    names.map((name) => panels[name].root),
  );
  return { root, choose };
}

/**
 * Many seats or long hands make the table taller. It shrinks to fit, so that the page keeps still,
 * but only while its cards can be read. Beyond that the stage grows, and does not shrink again.
 */
function createStage() {
  const surface = el(".stage-surface");
  const root = el("section.stage", { "aria-label": "The table" }, surface);
  let needed = 0;
  window.addEventListener("orientationchange", () => (needed = 0));
  const fit = new ResizeObserver(() =>
    requestAnimationFrame(() => {
      const scale = Math.min(1, root.clientHeight / surface.offsetHeight);
      if (scale < LEAST_SCALE) needed = Math.max(needed, surface.offsetHeight * LEAST_SCALE);
      root.style.setProperty("--needed", `${Math.ceil(needed)}px`);
      surface.style.scale = String(scale);
    }),
  );
  fit.observe(root);
  fit.observe(surface);
  return { stage: root, table: createTable(surface) };
}

/**
 * @param {Replay} replay
 * @param {{ reviewSeat?: string | null, tab?: string | null }} [options]
 */
export function showViewer(replay, { reviewSeat = null, tab = null } = {}) {
  const { stage, table } = createStage();
  const review = createReview(replay, reviewSeat);
  const field = replay.source.isStored && replay.match.daily && createField(replay);
  const side = createTabs({
    Events: createLog(replay),
    ...(replay.source.isStored && { Review: review }),
    ...(field && { Field: field }),
    Match: createDetails(replay),
  });
  const dock = el(
    "section.dock",
    { "aria-label": "Playback" },
    createCaption(replay, field?.strip),
    createScrubber(replay),
    createControls(replay),
  );
  show(
    titleOf(replay),
    el(".viewer", null, createHeader(replay), stage, createChart(replay), side.root, dock),
  );
  side.choose(reviewSeat !== null ? "Review" : field && tab === "field" ? "Field" : "Events");
  // The table is the dearest thing to draw, so steps that come faster than frames share one drawing.
  let frame = 0;
  replay.watch("cursor reel review", (events) => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() =>
      table.draw(replay.view, { near: replay.nearSeat, events: events ?? [] }),
    );
  });
  replay.on("dispute", () => {
    side.choose("Match");
    side.root.scrollIntoView();
  });
  listenForKeys(replay);
}
