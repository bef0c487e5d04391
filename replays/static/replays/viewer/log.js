// Every event in a sentence, with filters. Only the rows in sight are in the page.

import { el, fill } from "../../shared/render/dom.js";
import { markChip } from "../judging.js";
import { counted, glyphButton, seatHue, token } from "../parts.js";
import { beyond, countUpTo, KINDS } from "../reel.js";
import { sentenceAt } from "./caption.js";

/**
 * @import { Glyph } from "../parts.js"
 * @import { Replay } from "./replay.js"
 */

const ROW_PX = 44;
const SPARE_ROWS = 4;

/** @type {Partial<Record<Api.Event["type"], Glyph>>} */
const PICTURES = {
  cards_drawn: "cards",
  turn_skipped: "skip",
  direction_reversed: "reverse",
  pile_reshuffled: "clockwise",
  seat_caught: "alert",
  call_made: "sound",
  call_omitted: "muted",
  challenge_decided: "bolt",
  round_ended: "trophy",
  match_finished: "crown",
  seat_left: "bot",
  seat_hurried: "clock",
  seat_returned: "person",
  seat_taken: "fork",
  clock_restarted: "clock",
};

/** @param {Replay} replay */
export function createLog(replay) {
  const list = el("ol.log-rows");
  const nothing = el("p.empty");
  const scroller = el(".log", { onscroll: drawRows }, list, nothing);
  const [earlier, later] = [-1, 1].map((way) =>
    glyphButton(way < 0 ? "up" : "down", `${way < 0 ? "Previous" : "Next"} in this list`, () =>
      replay.jump(way),
    ),
  );
  const filters = [null, ...Object.keys(KINDS)].map((kind) => ({
    kind,
    pill: el("button.pill", { type: "button", onclick: () => choose(kind) }),
  }));
  /** @type {Map<number, HTMLElement>} */
  let rows = new Map();

  /** @param {string | null} kind */
  function choose(kind) {
    replay.setFilter(kind);
    if (kind) replay.go(beyond(replay.listed, replay.seq - 1, 1) ?? replay.listed[0] ?? replay.seq);
  }

  /** @param {number} index */
  function newRow(index) {
    const seq = replay.listed[index];
    const { type, data } = replay.reel.event(seq);
    const sentence = sentenceAt(replay.reel, seq);
    const mark = replay.review?.decisions.find((decision) => decision.seq === seq)?.mark;
    const card = type === "card_played" ? data.card : type === "round_dealt" ? data.top : null;
    const hue = "seat" in data ? seatHue(data.seat) : null;
    const button = el(
      "button.log-row",
      {
        type: "button",
        title: sentence,
        "data-type": type,
        "--hue": hue,
        onclick: () => replay.go(seq),
      },
      token(card, data.by === "timer" ? "clock" : PICTURES[type]),
      el("span.log-words", null, sentence),
      markChip({ mark }),
    );
    const place = {
      "--top": `${index * ROW_PX}px`,
      "aria-posinset": index + 1,
      "aria-setsize": replay.listed.length,
    };
    return el("li", place, button);
  }

  function drawRows() {
    const first = Math.max(0, Math.floor(scroller.scrollTop / ROW_PX) - SPARE_ROWS);
    const end = Math.min(
      replay.listed.length,
      Math.ceil((scroller.scrollTop + scroller.clientHeight) / ROW_PX) + SPARE_ROWS,
    );
    const before = rows;
    rows = new Map();
    for (let index = first; index < end; index += 1)
      rows.set(index, before.get(index) ?? newRow(index));
    for (const [index, row] of before) if (!rows.has(index)) row.remove();
    const current = replay.filter ? replay.seq : beyond(replay.listed, replay.seq + 1, -1);
    [...rows].forEach(([index, row], place) => {
      if (list.children[place] !== row) list.insertBefore(row, list.children[place] ?? null);
      row.firstElementChild.ariaCurrent = replay.listed[index] === current ? "step" : null;
    });
  }

  function follow() {
    const top = (countUpTo(replay.listed, replay.seq) - 1) * ROW_PX;
    const { scrollTop, clientHeight } = scroller;
    if (top < scrollTop || top + 2 * ROW_PX > scrollTop + clientHeight)
      scroller.scrollTop = top - clientHeight / 3;
    earlier.ariaDisabled = String(beyond(replay.listed, replay.seq, -1) === undefined);
    later.ariaDisabled = String(beyond(replay.listed, replay.seq, 1) === undefined);
    drawRows();
  }

  function drawAll() {
    for (const { kind, pill } of filters) {
      const count = kind && el("span.pill-count", null, counted(replay.reel.kinds[kind].length));
      fill(pill, kind ? `${KINDS[kind].label} ` : "All", count).ariaPressed = String(
        kind === replay.filter,
      );
    }
    nothing.hidden = replay.listed.length > 0;
    nothing.textContent = replay.filter && `There are no ${replay.filter} in this replay.`;
    list.style.setProperty("--height", `${replay.listed.length * ROW_PX}px`);
    list.style.setProperty("--row", `${ROW_PX}px`);
    rows = new Map();
    fill(list);
    drawRows();
  }

  replay.watch("reel filter review", drawAll);
  replay.on("cursor filter", follow);
  new ResizeObserver(follow).observe(scroller);
  const pills = el(
    ".pills.grow",
    { role: "group", "aria-label": "Filter" },
    filters.map(({ pill }) => pill),
  );
  return {
    root: el(
      ".log-panel",
      null,
      el(".log-head", null, pills, el(".log-jumps", null, earlier, later)),
      scroller,
    ),
  };
}
