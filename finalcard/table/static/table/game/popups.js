// The pop-up and the sound that each special moment gets.

import { colourShape, parts } from "../../shared/render/cards.js";
import { el, fill } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { directionName, seatName } from "../../shared/render/sentences.js";
import { colourName } from "../../shared/render/theme.js";
import { playSound } from "./sounds.js";

const SHOWN_MS = 1150;
const SHOWN_IN_A_QUEUE_MS = 650;
const LONGEST_QUEUE = 3;

const popup = (sound, colour, picture, title, note) => ({ sound, colour, picture, title, note });

function forCard({ seat, card, colour, jump_in }, following, name) {
  const { symbol } = parts(card);
  const next = (type) => following.find((event) => event.type === type)?.data;
  const debt = next("debt_raised");
  const owed = debt && `${debt.debt} cards for ${name(debt.seat)}`;
  const skipped = next("turn_skipped") && `No turn for ${name(next("turn_skipped").seat)}`;
  const turned =
    next("direction_reversed") && `Now ${directionName(next("direction_reversed").direction)}`;
  const named = colourName(colour);
  const special = {
    skip: () => popup("skip", colour, icon("skip"), "Skip!", skipped),
    reverse: () => popup("reverse", colour, icon("reverse"), "Reverse!", skipped || turned),
    draw2: () => popup("draw2", colour, "+2", "Draw Two!", owed),
    draw4: () =>
      popup("draw4", colour, "+4", "Draw Four!", [named, owed].filter(Boolean).join(" · ")),
    wild: () => popup("wild", colour, colourShape(colour), "Wild!", `The colour is ${named}`),
  }[symbol ?? card];
  return [
    jump_in && popup("jump", colour, icon("bolt"), "Jump-in!", `By ${name(seat)}`),
    special?.(),
  ];
}

const POPUPS = {
  card_played: forCard,
  call_made: ({ seat }, _, name) =>
    popup("call", "gold", "1", "Final Card!", `One card left for ${name(seat)}`),
  seat_caught: ({ seat }, _, name) =>
    popup("caught", "crimson", icon("alert"), "Caught!", `No call from ${name(seat)}`),
  challenge_decided: ({ seat, accused, upheld }, _, name) =>
    popup(
      "challenge",
      "wild",
      icon("help"),
      upheld ? "Bluff called!" : "No bluff!",
      `Cards for ${name(upheld ? accused : seat)}`,
    ),
  hands_swapped: ({ seat, target }, _, name) =>
    popup("swap", "ocean", icon("reverse"), "Swap!", `Between ${name(seat)} and ${name(target)}`),
  hands_rotated: ({ direction }) =>
    popup(
      "rotate",
      "ocean",
      icon(directionName(direction)),
      "Hands move!",
      `One seat ${directionName(direction)}`,
    ),
};

const PLAIN_SOUNDS = {
  card_played: "play",
  cards_drawn: "draw",
  round_dealt: "shuffle",
  pile_reshuffled: "shuffle",
};

export function createPopups(signal) {
  const root = el(".popups", { "aria-hidden": true });
  let queue = [];
  let timer = 0;

  function showNext() {
    const next = queue.shift();
    timer =
      next && !signal.aborted
        ? setTimeout(showNext, queue.length ? SHOWN_IN_A_QUEUE_MS : SHOWN_MS)
        : 0;
    if (!timer) return fill(root);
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

  /** `me` is the seat to call "you". */
  function react(events, view, me) {
    const name = (seat) => (seat === me ? "you" : seatName(view.seats, seat));
    const fresh = events.flatMap(({ type, data }, index) => {
      const later = events.slice(index + 1);
      const end = later.findIndex((event) => event.data.command || event.type === "round_ended");
      const timeUp =
        data.by === "timer" &&
        popup(
          "tick",
          "wild",
          icon("clock"),
          "Time’s up!",
          `A move was made for ${name(data.command.seat)}`,
        );
      return [timeUp, POPUPS[type]?.(data, end < 0 ? later : later.slice(0, end), name)]
        .flat()
        .filter(Boolean);
    });
    new Set(events.map(({ type }) => PLAIN_SOUNDS[type]).filter(Boolean)).forEach(playSound);
    if (!fresh.length) return;
    // The newest move matters most, so it does not wait behind the ones before it.
    queue = fresh.slice(-LONGEST_QUEUE);
    clearTimeout(timer);
    showNext();
  }

  return { root, react };
}
