// Hand sizes, scores and win chance over the match. Clicking or dragging on it moves the replay.

import { el, fill, svg } from "../../shared/render/dom.js";
import { seatName } from "../../shared/render/sentences.js";
import { seatHue } from "../parts.js";

/**
 * @import { Replay } from "./replay.js"
 * @typedef {{ seat: number, points: number[][], stepped?: boolean, filled?: boolean }} Line
 * @typedef {{ lines: Line[], top: number, dots: Api.Decision[] }} Plot
 * @typedef {(replay: Replay, first: number, last: number) => Plot} Plotter
 * @typedef {keyof typeof MODES} Mode
 */

const [WIDTH, HEIGHT] = [1000, 100];
const MOST_POINTS = 1000;

/**
 * @param {"cards" | "score"} field
 * @param {number} least
 * @returns {Plotter}
 */
function seatLines(field, least) {
  return ({ reel }, first, last) => {
    const stride = Math.ceil((last - first + 1) / MOST_POINTS);
    /** @type {number[]} */
    const seqs = [];
    for (let seq = first; seq < last; seq += stride) seqs.push(seq);
    /** @param {number} seat */
    const pointsOf = (seat) =>
      [...seqs, last].map((seq) => [seq, reel.view(seq).seats[seat][field]]);
    const lines = reel.last.seats.map((_, seat) => ({
      seat,
      points: pointsOf(seat),
      stepped: true,
    }));
    return {
      lines,
      top: Math.max(least, ...lines.flatMap(({ points }) => points.map(([, value]) => value))),
      dots: [],
    };
  };
}

/**
 * One line for each round, since a chance of winning one round says nothing of the next.
 * @type {Plotter}
 */
function chanceLines({ review }, first, last) {
  const decisions = review.decisions.filter(({ at }) => first <= at && at <= last);
  /** @param {Api.Decision} decision */
  const point = ({ at, win_chance }) => [at, win_chance * 100];
  const lines = [...new Set(decisions.map(({ round }) => round))].map((number) => ({
    seat: review.seat,
    points: decisions.filter(({ round }) => round === number).map(point),
    filled: true,
  }));
  return { lines, top: 100, dots: decisions.filter(({ mark }) => mark) };
}

const MODES = {
  cards: { label: "Hands", about: "Cards in each hand", unit: "", plot: seatLines("cards", 8) },
  score: { label: "Scores", about: "Each seat’s score", unit: "", plot: seatLines("score", 50) },
  chance: {
    label: "Win chance",
    about: "The chance of winning the round",
    unit: "%",
    plot: chanceLines,
  },
};

/** @param {Replay} replay */
export function createChart(replay) {
  /** @type {Mode} */
  let mode = "cards";
  const byRound = { cards: true, score: false, chance: false };
  let range = [1, 1];

  const modes = el(".pills", { role: "group", "aria-label": "Chart" });
  const zoom = el("button.pill", { type: "button", onclick: toggleZoom }, "This round");
  const legend = el(".legend", { "aria-hidden": true });
  const drawing = el(".plot-drawing");
  const cursor = el("span.plot-cursor");
  const plot = el(
    ".plot",
    { role: "img", onpointerdown: startSeeking, onpointermove: seek, onclick: seek },
    drawing,
    cursor,
  );
  const pills = Object.entries(MODES).map(([name, { label }]) =>
    el(
      "button.pill",
      { type: "button", "data-mode": name, onclick: () => setMode(/** @type {Mode} */ (name)) },
      label,
    ),
  );
  fill(modes, pills);

  /** @param {number} seq */
  const along = (seq) => (seq - range[0]) / Math.max(1, range[1] - range[0]);
  const wantedRange = () =>
    byRound[mode] ? replay.reel.roundAt(replay.seq) : [1, replay.reel.length];

  /** @param {Mode} name */
  function setMode(name) {
    mode = name;
    draw();
  }

  function toggleZoom() {
    byRound[mode] = !byRound[mode];
    draw();
  }

  /** @param {PointerEvent} event */
  function startSeeking(event) {
    plot.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  function seek(event) {
    if (event.type !== "click" && !plot.hasPointerCapture(event.pointerId)) return;
    const { left, width } = plot.getBoundingClientRect();
    const fraction = Math.max(0, Math.min(1, (event.clientX - left) / width));
    replay.go(Math.round(range[0] + fraction * (range[1] - range[0])));
  }

  function draw() {
    range = wantedRange();
    const { about, unit, plot: plotted } = MODES[mode];
    const { lines, top, dots } = plotted(replay, range[0], range[1]);
    /** @param {number} seq */
    const x = (seq) => (along(seq) * WIDTH).toFixed(1);
    /** @param {number} value */
    const height = (value) => 0.04 + (0.9 * value) / top;
    /** @param {number} value */
    const y = (value) => ((1 - height(value)) * HEIGHT).toFixed(1);

    /** @param {Line} line */
    function path({ seat, points, stepped, filled }) {
      const [[firstSeq, firstValue]] = points;
      /** @param {number[]} point */
      const to = ([seq, value]) => (stepped ? `H${x(seq)}V${y(value)}` : `L${x(seq)} ${y(value)}`);
      const d = `M${x(firstSeq)} ${y(firstValue)}${points.map(to).join("")}`;
      const hue = { "--hue": seatHue(seat) };
      return [
        filled && svg("path.plot-area", { ...hue, d: `${d}V${HEIGHT}H${x(firstSeq)}z` }),
        svg(seat === replay.nearSeat ? "path.plot-line.is-near" : "path.plot-line", { ...hue, d }),
      ];
    }

    const deals = replay.reel.deals.slice(1).filter((seq) => range[0] < seq && seq <= range[1]);
    const grid = `M0 ${y(top / 2)}H${WIDTH}${deals.map((seq) => `M${x(seq)} 0V${HEIGHT}`).join("")}`;
    const nearLast = lines.toSorted(
      (a, b) => Number(a.seat === replay.nearSeat) - Number(b.seat === replay.nearSeat),
    );
    fill(
      drawing,
      svg(
        "svg",
        { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" },
        svg("path.plot-grid", { d: grid }),
        nearLast.map(path),
      ),
      el("span.plot-top", null, `${top}${unit}`),
      dots.map(({ at, win_chance, mark }) =>
        el(`span.plot-dot.mark-${mark}`, {
          "--along": along(at),
          "--up": height(win_chance * 100),
        }),
      ),
    );
    plot.ariaLabel = `${about}, over ${byRound[mode] ? `round ${replay.view.round}` : "the match"}`;
    zoom.ariaPressed = String(byRound[mode]);
    for (const pill of pills) {
      pill.ariaPressed = String(pill.dataset.mode === mode);
      pill.hidden = pill.dataset.mode === "chance" && !replay.review;
    }
    drawCursor();
  }

  function drawCursor() {
    const { seats } = replay.view;
    /**
     * @param {number} seat
     * @param {number | string} value
     */
    const key = (seat, value) =>
      el(
        "span.legend-key",
        { "--hue": seatHue(seat) },
        el("bdi", null, seatName(seats, seat)),
        el("strong", null, value),
      );
    cursor.style.setProperty("--along", String(Math.max(0, along(replay.seq))));
    const field = mode;
    if (field !== "chance")
      return fill(
        legend,
        seats.map((seat, number) => key(number, seat[field])),
      );
    const latest = replay.review.decisions.findLast(
      ({ at, round }) => at <= replay.seq && round === replay.view.round,
    );
    fill(legend, key(replay.review.seat, latest ? `${Math.round(latest.win_chance * 100)}%` : "–"));
  }

  replay.watch("reel", draw);
  replay.on("review", () => setMode(replay.review ? "chance" : "cards"));
  replay.on("cursor", () => (wantedRange()[0] === range[0] ? drawCursor() : draw()));
  return el(
    "section.chart",
    { "aria-label": "Charts" },
    el(".chart-head", null, modes, zoom, legend),
    plot,
  );
}
