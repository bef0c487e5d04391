// The pop-up and the sound that each special moment gets.

import { colourShape, parts } from "../../shared/render/cards.js";
import { el, fill, letters, plural } from "../../shared/render/dom.js";
import { duration } from "../../shared/render/durations.js";
import { icon } from "../../shared/render/icons.js";
import { directionName, seatName } from "../../shared/render/sentences.js";
import { colourName } from "../../shared/render/theme.js";
import { playSound } from "./sounds.js";

/**
 * @import { Sound } from "./sounds.js"
 * @typedef {ReturnType<typeof popup>} Popup
 * @typedef {(seat: number) => string} Namer
 */

const SHOWN_MS = 1150;
const SHOWN_IN_A_QUEUE_MS = 650;
const LONGEST_QUEUE = 3;
const REASON_MS = 6000;
const LONGEST_NAME = 16;
// These explain a penalty, so they stay long enough to be read, whatever is played meanwhile.
const REASONS = new Set(["caught", "challenge"]);

/**
 * @param {Sound} sound
 * @param {Api.Colour | "wild"} colour
 * @param {Dom.Child} picture
 * @param {string} title
 * @param {string} [note]
 */
const popup = (sound, colour, picture, title, note) => ({ sound, colour, picture, title, note });

/**
 * @param {Api.DataOf<"card_played">} played
 * @param {Api.Event[]} following
 * @param {Namer} name
 */
function forCard({ seat, card, colour, jump_in }, following, name) {
  const debt = following.find((event) => event.type === "debt_raised")?.data;
  const skip = following.find((event) => event.type === "turn_skipped")?.data;
  const turn = following.find((event) => event.type === "direction_reversed")?.data;
  const owed = debt && `${debt.debt} cards for ${name(debt.seat)}`;
  const skipped = skip && `No turn for ${name(skip.seat)}`;
  const turned = turn && `Now ${directionName(turn.direction)}`;
  const named = colourName(colour);
  const special = {
    skip: () => popup("skip", colour, icon("skip"), "Skip!", skipped),
    reverse: () => popup("reverse", colour, icon("reverse"), "Reverse!", skipped || turned),
    draw2: () => popup("draw2", colour, "+2", "Draw Two!", owed),
    draw4: () =>
      popup("draw4", colour, "+4", "Draw Four!", [named, owed].filter(Boolean).join(" · ")),
    wild: () => popup("wild", colour, colourShape(colour), "Wild!", `The colour is ${named}`),
  }[parts(card).symbol ?? card];
  return [
    jump_in && popup("jump", colour, icon("bolt"), "Jump-in!", `By ${name(seat)}`),
    special?.(),
  ];
}

/**
 * What a penalty came to. A reshuffle splits its draw in two, and the piles may run out.
 * @param {Api.Event[]} following
 * @param {Api.DataOf<"cards_drawn">["reason"][]} reasons
 */
function cardsDrawn(following, reasons) {
  const draws = following.filter((event) => event.type === "cards_drawn");
  const counts = draws.map(({ data }) => (reasons.includes(data.reason) ? data.count : 0));
  return plural(
    counts.reduce((sum, count) => sum + count, 0),
    "card",
  );
}

/**
 * `following` is what the same command caused after `event`.
 * @param {Api.Event} event
 * @param {Api.Event[]} following
 * @param {Namer} name
 * @returns {Popup[]}
 */
function popupsFor({ type, data }, following, name) {
  switch (type) {
    case "card_played":
      return forCard(data, following, name);
    case "call_made":
      return [popup("call", "gold", "1", "Final Card!", `One card left for ${name(data.seat)}`)];
    case "seat_caught": {
      const cost = `${cardsDrawn(following, ["caught"])} for ${name(data.seat)}`;
      const why = `${cost}: Final Card was not called before ${name(data.catcher)} moved.`;
      return [popup("caught", "crimson", icon("alert"), "Caught!", why)];
    }
    case "challenge_decided": {
      const [title, loser, verdict] = data.upheld
        ? ["Bluff called!", data.accused, "a bluff"]
        : ["No bluff!", data.seat, "honest"];
      const cost = cardsDrawn(following, ["bluff", "wrong_challenge", "penalty"]);
      const why = `${cost} for ${name(loser)}: the Wild Draw Four was ${verdict}.`;
      return [popup("challenge", "wild", icon("help"), title, why)];
    }
    case "seat_hurried": {
      const limit = `${duration(data.grace)} for ${name(data.seat)} to move`;
      return [popup("turn", "crimson", icon("clock"), "Hurry up!", limit)];
    }
    case "hands_swapped": {
      const between = `Between ${name(data.seat)} and ${name(data.target)}`;
      return [popup("swap", "ocean", icon("reverse"), "Swap!", between)];
    }
    case "hands_rotated": {
      const way = directionName(data.direction);
      return [popup("rotate", "ocean", icon(way), "Hands move!", `One seat ${way}`)];
    }
    default:
      return [];
  }
}

/**
 * A pop-up lies over the table, so a long name must not make it a large one.
 * @param {Api.SeatView} seat
 */
function shortName({ name }) {
  const all = letters(name);
  return all.length > LONGEST_NAME ? `${all.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}

/** @type {Partial<Record<Api.Event["type"], Sound>>} */
const PLAIN_SOUNDS = {
  card_played: "play",
  cards_drawn: "draw",
  round_dealt: "shuffle",
  pile_reshuffled: "shuffle",
};

/**
 * A place that shows pop-ups one after another.
 * @param {string} classes
 * @param {(waiting: number) => number} lasts How long one stays, in ms.
 * @param {AbortSignal} signal
 */
function createSlot(classes, lasts, signal) {
  const root = el(classes);
  /** @type {Popup[]} */
  let queue = [];
  let timer = 0;

  function showNext() {
    const next = queue.shift();
    if (!next || signal.aborted) return fill(root);
    timer = setTimeout(showNext, lasts(queue.length));
    playSound(next.sound);
    const words = el(
      "span",
      null,
      el("strong", null, next.title),
      next.note && el("small", null, next.note),
    );
    const picture = el("span.popup-picture", null, next.picture);
    fill(root, el(`.popup.popup-${next.sound}`, { "data-colour": next.colour }, picture, words));
  }

  /**
   * The newest move matters most, so it does not wait behind the ones before it.
   * @param {Popup[]} popups
   */
  function show(popups) {
    if (!popups.length) return;
    queue = popups.slice(-LONGEST_QUEUE);
    clearTimeout(timer);
    showNext();
  }

  return { root, show };
}

/** @param {AbortSignal} signal */
export function createPopups(signal) {
  const moments = createSlot(
    ".moments",
    (waiting) => (waiting ? SHOWN_IN_A_QUEUE_MS : SHOWN_MS),
    signal,
  );
  const reasons = createSlot(".reasons", () => REASON_MS, signal);
  const root = el(".popups", { "aria-hidden": true }, moments.root, reasons.root);

  /**
   * `me` is the seat to call "you".
   * @param {Api.Event[]} events
   * @param {Api.View} view
   * @param {number | null} me
   */
  function react(events, view, me) {
    /** @type {Namer} */
    const name = (seat) => (seat === me ? "you" : seatName(view.seats.map(shortName), seat));
    const fresh = events.flatMap((event, index) => {
      const later = events.slice(index + 1);
      const end = later.findIndex(({ type, data }) => data.command || type === "round_ended");
      const { by, command } = event.data;
      const timeUp =
        by === "timer" &&
        command.type !== "leave" &&
        popup(
          "tick",
          "wild",
          icon("clock"),
          "Time’s up!",
          `A move was made for ${name(command.seat)}`,
        );
      const following = end < 0 ? later : later.slice(0, end);
      return [timeUp, ...popupsFor(event, following, name)].filter(Boolean);
    });
    new Set(events.map(({ type }) => PLAIN_SOUNDS[type]).filter(Boolean)).forEach(playSound);
    moments.show(fresh.filter(({ sound }) => !REASONS.has(sound)));
    reasons.show(fresh.filter(({ sound }) => REASONS.has(sound)));
  }

  return { root, react };
}
