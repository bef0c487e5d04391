// A reel: every frame of a match from one viewpoint, held in the page so that stepping is instant.
// It only lays the service's changes over one another, and knows no rule of the game.

import { localPath } from "../shared/client/api.js";
import { asAnyone } from "../shared/client/player.js";

/** @type {(...types: Api.Event["type"][]) => (event: Api.Event) => boolean} */
const ofType =
  (...types) =>
  (event) =>
    types.includes(event.type);

/**
 * The kinds of event that can be filtered and jumped to.
 * @type {Record<string, { label: string, holds: (event: Api.Event) => boolean }>}
 */
export const KINDS = {
  catches: { label: "Catches", holds: ofType("seat_caught") },
  challenges: { label: "Challenges", holds: ofType("challenge_decided") },
  timeouts: { label: "Timeouts", holds: (event) => event.data.by === "timer" },
  takeovers: { label: "Takeovers", holds: ofType("seat_left", "seat_returned", "seat_taken") },
  reshuffles: { label: "Reshuffles", holds: ofType("pile_reshuffled") },
};

/**
 * How many of the ascending `numbers` are at most `limit`.
 * @param {number[]} numbers
 * @param {number} limit
 */
export function countUpTo(numbers, limit) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The nearest of `numbers` beyond `from`, going in `direction`; undefined if there is none.
 * @param {number[]} numbers
 * @param {number} from
 * @param {number} direction
 */
export const beyond = (numbers, from, direction) =>
  numbers[direction > 0 ? countUpTo(numbers, from) : countUpTo(numbers, from - 1) - 1];

export class Reel {
  /** @type {Api.Frame[]} */
  #frames = [];
  // Each of these lists holds `seq`s, ascending.
  /** @type {number[]} */
  commands = [];
  /** @type {number[]} */
  deals = [];
  /** The events that say something new. @type {number[]} */
  told = [];
  /** @type {Record<"event" | "move" | "round", number[]>} */
  stops = { event: [], move: [], round: [] };
  /** @type {Record<string, number[]>} */
  kinds = Object.fromEntries(
    Object.keys(KINDS).map((kind) => [kind, /** @type {number[]} */ ([])]),
  );

  get length() {
    return this.#frames.length;
  }

  get last() {
    return this.view(this.length);
  }

  /** @param {number} seq */
  event(seq) {
    return this.#frames[seq - 1].event;
  }

  /** @param {number} seq */
  view(seq) {
    return this.#frames[seq - 1].view;
  }

  /**
   * @param {number} first
   * @param {number} last
   */
  events(first, last) {
    return this.#frames.slice(first - 1, last).map(({ event }) => event);
  }

  /**
   * The first and last `seq` of the command that caused event `seq`.
   * @param {number} seq
   * @returns {[number, number]}
   */
  commandAt(seq) {
    const count = countUpTo(this.commands, seq);
    return [this.commands[count - 1], (this.commands[count] ?? this.length + 1) - 1];
  }

  /**
   * The first and last `seq` of the round that event `seq` is in.
   * @param {number} seq
   */
  roundAt(seq) {
    const count = Math.max(1, countUpTo(this.deals, seq));
    return [this.deals[count - 1] ?? 1, (this.deals[count] ?? this.length + 1) - 1];
  }

  /**
   * A copy that ends at `seq`, to which other steps can be added.
   * @param {number} seq
   */
  upTo(seq) {
    const copy = new Reel();
    copy.#frames = this.#frames.slice(0, seq);
    /** @param {number[]} seqs */
    const sofar = (seqs) => seqs.slice(0, countUpTo(seqs, seq));
    [copy.commands, copy.deals] = [sofar(this.commands), sofar(this.deals)];
    copy.stops.event = sofar(this.stops.event);
    return copy.add([]);
  }

  /** @param {Api.Step[]} steps */
  add(steps) {
    for (const { event, changes } of steps) {
      if (event.seq !== this.length + 1) continue;
      const before = this.#frames.at(-1)?.view;
      const view = { ...before, ...changes };
      if (changes.seats)
        view.seats = changes.seats.map((seat, number) => seat ?? before.seats[number]);
      this.#frames.push({ event, view });
      this.stops.event.push(event.seq);
      if (!event.minor) this.told.push(event.seq);
      if (event.data.command) this.commands.push(event.seq);
      if (event.type === "round_dealt") this.deals.push(event.seq);
      for (const kind in KINDS) if (KINDS[kind].holds(event)) this.kinds[kind].push(event.seq);
    }
    // The move that ends a round also deals the next, so the end of the round is a stop of its own.
    /** @param {number} seq */
    const endsMove = (seq) =>
      seq === this.length ||
      this.event(seq + 1).data.command ||
      (seq > 1 && this.event(seq + 1).type === "round_dealt");
    this.stops.move = this.stops.event.filter(endsMove);
    this.stops.round = [...this.deals.map((seq) => this.commandAt(seq)[1]), this.length];
    return this;
  }

  /**
   * Reads whatever a stored match has beyond this reel's end.
   * @param {string} id
   * @param {string} viewpoint
   * @param {(done: number) => void} [onProgress]
   */
  async catchUp(id, viewpoint, onProgress = () => {}) {
    let page = await asAnyone(
      "GET",
      `/matches/${id}/timeline?seat=${viewpoint}&after=${this.length}&words=true`,
    );
    for (;;) {
      if (page.results.length) this.add(page.results);
      onProgress(this.length);
      if (!page.next) return this;
      page = /** @type {typeof page} */ (await asAnyone("GET", localPath(page.next)));
    }
  }
}
