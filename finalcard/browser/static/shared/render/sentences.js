// Tells an event, redacted or full, in a plain sentence.
//
//   tell(event, seats, me) -> string
//
// `seats` is a view's `seats`, or only their names; a stand-in bot is mentioned only if the seats
// have their `kind`. The seat `me`, if given, is called "you". The result is text, never markup.

import { cardName } from "./cards.js";
import { listed, plural } from "./dom.js";
import { duration } from "./durations.js";
import { colourName, inTheme } from "./theme.js";

/**
 * @typedef {(string | { name: string, kind?: string, resigned?: boolean })[]} Seats
 * @typedef {ReturnType<typeof grammar>} Grammar
 */

const RULESET_NAMES = { final_card: "Final Card", ono: "ONO", scuffed: "Scuffed" };
export const LEVEL_NAMES = { casual: "Easy", smart: "Medium", master: "Hard", expert: "Expert" };

/** @param {Api.RulesetName} ruleset */
export const rulesetName = (ruleset) => RULESET_NAMES[ruleset] ?? ruleset;
/** @param {number} direction */
export const directionName = (direction) => (direction === -1 ? "anticlockwise" : "clockwise");

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/**
 * @param {Seats} seats
 * @param {number} seat
 */
function person(seats, seat) {
  const entry = seats[seat];
  return typeof entry === "string" ? { name: entry } : entry;
}

/**
 * A seat's name, isolated if it could reorder the sentence around it.
 * @param {Seats} seats
 * @param {number} seat
 */
export function seatName(seats, seat) {
  const name = person(seats, seat)?.name || `Seat ${seat}`;
  return RIGHT_TO_LEFT.test(name) ? `\u2068${name}\u2069` : name;
}

/**
 * Who has gone out in a seat. Someone who has given up wins nothing.
 * @param {Seats} seats
 * @param {number} seat
 */
export const winnerName = (seats, seat) =>
  person(seats, seat)?.resigned ? `${seatName(seats, seat)}’s stand-in` : seatName(seats, seat);

/**
 * @param {Seats} seats
 * @param {number | null} me
 */
function grammar(seats, me) {
  /** @param {number} seat */
  const who = (seat) => (seat === me ? "you" : seatName(seats, seat));
  /** @param {number} seat */
  const Who = (seat) => (seat === me ? "You" : who(seat));
  /** @param {number} seat */
  const whose = (seat) => (seat === me ? "your" : `${who(seat)}’s`);
  /** @param {number} seat */
  const was = (seat) => (seat === me ? "were" : "was");
  /** @param {number[]} group */
  const All = (group) => listed(group.map((seat, index) => (index ? who(seat) : Who(seat))));
  /** @param {number} seat */
  const hasResigned = (seat) => person(seats, seat)?.resigned;
  /** @param {number[]} group */
  const Winners = (group) =>
    group.some(hasResigned) ? listed(group.map((seat) => winnerName(seats, seat))) : All(group);
  return { who, Who, whose, was, All, Winners };
}

/** @type {Partial<Record<Api.DataOf<"cards_drawn">["reason"], string>>} */
const DRAW_REASONS = {
  penalty: " as a penalty",
  starter: " for the starter card",
  caught: " for the missed call",
  bluff: " for bluffing",
  wrong_challenge: " for the wrong challenge",
};

const ABANDON_REASONS = {
  idle: "The match was abandoned, because nobody had moved for too long.",
  resigned: "The match ended, with nobody left to play it.",
  voided: "An admin voided the match.",
  event_limit: "The match was abandoned, because its log reached the limit.",
};

/** @type {Record<Api.DataOf<"seat_left">["reason"], (seat: number, words: Grammar) => string>} */
const DEPARTURES = {
  left: (seat, { Who }) => `${Who(seat)} left, and a bot took the seat.`,
  absent: (seat, { Who, was }) =>
    `${Who(seat)} ${was(seat)} gone too long, and a bot took the seat.`,
  hurried: (seat, { Who }) => `${Who(seat)} did not move in time, and a bot took the seat.`,
  resigned: (seat, { Who }) => `${Who(seat)} resigned.`,
  erased: (seat, { Who }) => `${Who(seat)} left for good.`,
  timeouts: (seat, { Who }) => `${Who(seat)} missed too many turns, and forfeited the seat.`,
};

/**
 * @param {Seats} seats
 * @param {number} seat
 * @param {Api.SeatView["gave_up"]} reason
 */
export const tellGivingUp = (seats, seat, reason) => DEPARTURES[reason](seat, grammar(seats, null));

/** @type {{ [Type in Api.Event["type"]]: (data: Api.DataOf<Type>, words: Grammar) => string }} */
const TELLERS = {
  match_started: (data) =>
    `A ${data.practice ? "practice " : ""}match of ${rulesetName(data.ruleset)} began, ` +
    `with ${data.seats.length} seats.`,
  round_dealt: (data) => `Round ${data.round} was dealt, and the starter is ${cardName(data.top)}.`,
  turn_started: ({ seat, phase }, { Who, whose }) =>
    phase === "penalty"
      ? `${Who(seat)} must answer the penalty or draw it.`
      : `It is ${whose(seat)} turn.`,
  turn_skipped: ({ seat }, { Who, was }) => `${Who(seat)} ${was(seat)} skipped.`,
  turn_passed: ({ seat }, { Who }) => `${Who(seat)} passed.`,
  card_played({ seat, card, colour, jump_in, bluff }, { Who }) {
    const named = card.startsWith("wild") ? ` and named ${colourName(colour)}` : "";
    const verb = jump_in ? "jumped in with" : "played";
    return `${Who(seat)} ${verb} ${cardName(card)}${named}.${bluff ? " It was a bluff." : ""}`;
  },
  cards_drawn({ seat, count, cards, reason }, { Who }) {
    const why = DRAW_REASONS[reason] ?? "";
    if (count === 1) return `${Who(seat)} drew ${cards ? cardName(cards[0]) : "a card"}${why}.`;
    return `${Who(seat)} drew ${count} cards${why}${cards ? `: ${listed(cards.map(cardName))}` : ""}.`;
  },
  drawn_card_fitted: ({ seat, card }, { who }) =>
    `The ${card ? cardName(card) : "card"} that ${who(seat)} drew fits.`,
  pile_reshuffled: (data) =>
    `The discards were shuffled into a new draw pile of ${plural(data.draw_pile, "card")}.`,
  direction_reversed: (data) => `Play now goes ${directionName(data.direction)}.`,
  debt_raised: ({ seat, added, debt }, { Who, who }) =>
    debt > added
      ? `The penalty grew to ${debt} cards and moved to ${who(seat)}.`
      : `${Who(seat)} got a penalty of ${debt} cards.`,
  debt_settled: ({ seat, paid, forgiven }, { Who }) =>
    `${Who(seat)} paid the penalty with ${plural(paid, "card")}` +
    (forgiven ? `; ${forgiven} more could not be drawn, so the rest was forgiven.` : "."),
  challenge_decided: ({ seat, accused, upheld }, { Who, who }) =>
    `${Who(seat)} challenged ${who(accused)} and ` +
    (upheld ? "won: the Wild Draw Four was a bluff." : "lost: the Wild Draw Four was honest."),
  hands_swapped: ({ seat, target }, { Who, who }) =>
    `${Who(seat)} swapped hands with ${who(target)}.`,
  hands_rotated: (data) => `Every hand moved one seat ${directionName(data.direction)}.`,
  call_omitted: ({ seat }, { Who }) => `${Who(seat)} went down to one card without calling.`,
  call_made: ({ seat, automatic }, { Who, who }) =>
    automatic
      ? `Final Card was called automatically for ${who(seat)}.`
      : `${Who(seat)} called Final Card!`,
  seat_caught: ({ seat, catcher }, { Who, who, was }) =>
    `${Who(seat)} ${was(seat)} caught by ${who(catcher)} without calling Final Card.`,
  round_ended: ({ round, winners, blocked, points }, { Winners }) =>
    `${blocked ? "Nobody could move. " : ""}${Winners(winners)} won round ${round} and scored ` +
    `${plural(points, "point")}${winners.length > 1 ? " each" : ""}.`,
  match_finished: ({ winners, scores, forfeit }, { Winners }) =>
    forfeit
      ? `${Winners(winners)} won the match by forfeit.`
      : `${Winners(winners)} won the match with ${plural(scores[winners[0]], "point")}.`,
  match_abandoned: ({ reason, losers, resigned }, { All }) =>
    (ABANDON_REASONS[resigned ? "resigned" : reason] ?? "The match was abandoned.") +
    (losers?.length ? ` ${All(losers)} took the loss.` : ""),
  // Under rules version 1, a resignation has the reason `left`.
  seat_left: ({ seat, reason, resigned, draw }, words) =>
    DEPARTURES[resigned && reason === "left" ? "resigned" : reason](seat, words) +
    (draw ? " Only bots were left to play, so that is a draw." : ""),
  seat_hurried: ({ seat, asker, grace }, { Who, who }) =>
    `${Who(asker)} gave ${who(seat)} ${duration(grace)} to move.`,
  seat_returned: ({ seat }, { Who }) => `${Who(seat)} came back and took the seat from the bot.`,
  seat_taken: ({ seat }, { whose }) =>
    `Practice begins here, with a person in ${whose(seat)} seat.`,
  clock_restarted: ({ seat, reason, seconds }, { whose }) =>
    seconds
      ? `An outage added ${duration(seconds)} to ${whose(seat)} turn.`
      : `The clock for ${whose(seat)} turn restarted, ` +
        (reason === "outage" ? "after an outage." : "as the match resumed."),
};

export const EVENT_TYPES = Object.keys(TELLERS);

/**
 * Who really sent a command, when it was not the seat's own player.
 * @param {Api.Event["data"]} data
 * @param {Seats} seats
 * @param {Grammar} words
 */
function sender({ by, command }, seats, { who }) {
  if (command?.type === "leave") return ""; // its own sentence gives the cause
  if (by === "timer") return `Time ran out, so the timer moved for ${who(command.seat)}. `;
  const standIn = by === "bot" && person(seats, command.seat)?.kind === "human";
  return standIn ? `A stand-in bot moved for ${who(command.seat)}. ` : "";
}

/**
 * Those of a move's events that say something of their own, so that a penalty is said once.
 * @param {Api.Event[]} events
 */
export const worthTelling = (events) => events.filter(({ minor }) => !minor);

/**
 * @param {Api.Event} event
 * @param {Seats} [seats]
 * @param {number | null} [me]
 */
export function tell({ type, data, text }, seats = [], me = null) {
  if (text) return inTheme(text);
  const words = grammar(seats, me);
  const teller = /** @type {(data: Api.Event["data"], words: Grammar) => string} */ (TELLERS[type]);
  const told = teller?.(data, words) ?? `Event: ${type.replaceAll("_", " ")}.`;
  return sender(data, seats, words) + told;
}
