// A what-if: one seat's moves from a point of the match, and the service's answers to them.

import { pause } from "../../shared/client/api.js";
import { botDelay } from "../../shared/client/pace.js";
import { asAnyone } from "../../shared/client/player.js";
import { awaited } from "../../shared/client/readiness.js";
import { spellMoves } from "../choosing.js";
import { replayPath } from "../parts.js";
import { beyond, countUpTo } from "../reel.js";

/** @import { Reel } from "../reel.js" */

const SLOWEST_ANSWER_MS = 600;

export class Line {
  /** @type {Api.LegalMove[]} */
  #moves = [];
  /** The position in which each move was made. @type {number[]} */
  #madeAt = [];
  #run = 0; // rises with whatever ends the playing out of the answers
  #onChange;
  isBusy = false;

  /**
   * @param {string} match
   * @param {Reel} real The match as the line's seat saw it.
   * @param {number} at
   * @param {(events?: Api.Event[]) => void} onChange
   */
  constructor(match, real, at, onChange) {
    this.match = match;
    this.real = real;
    this.reel = real.upTo(at);
    this.at = at;
    this.seq = at;
    this.realThrough = at;
    this.seat = real.view(at).seat;
    this.#onChange = onChange;
  }

  /** How many of the moves come before the position on show. */
  get made() {
    return countUpTo(this.#madeAt, this.seq - 1);
  }

  /** The position before the last of those moves. */
  get lastChoice() {
    return this.#madeAt[this.made - 1];
  }

  /** It offers moves only where the line stops for one. */
  get view() {
    const view = this.reel.view(this.seq);
    const isStop = this.seq === (this.#madeAt[this.made] ?? this.reel.length);
    return isStop ? view : { ...view, legal: [] };
  }

  get isOver() {
    return this.made > 0 && this.seq === this.reel.length && !this.view.legal.length;
  }

  get link() {
    const line = spellMoves(this.#moves.slice(0, this.made));
    return replayPath(this.match, { at: this.at, seat: this.seat, line });
  }

  /** @param {Api.LegalMove[]} moves */
  async load(moves) {
    this.isBusy = true;
    try {
      const body = { at: this.at, seat: this.seat, moves };
      const answer = await asAnyone("POST", `/matches/${this.match}/what-if?words=true`, body);
      this.reel = this.real.upTo(this.at).add(answer.steps);
      [this.#moves, this.#madeAt, this.realThrough] = [moves, answer.made_at, answer.real_through];
    } finally {
      this.isBusy = false;
    }
  }

  /**
   * Makes `move` in the position on show, in place of whatever followed, and shows the answers.
   * @param {Api.LegalMove} move
   */
  async make(move) {
    if (this.isBusy) return;
    const from = this.seq;
    await this.load([...this.#moves.slice(0, this.made), move]);
    this.seq = from;
    await awaited(this.#playOut());
  }

  async #playOut() {
    do {
      this.step(1);
      const run = this.#run;
      if (this.seq < this.reel.length) await pause(Math.min(botDelay(), SLOWEST_ANSWER_MS));
      if (run !== this.#run) return;
    } while (this.seq < this.reel.length);
  }

  /** @param {number} seq */
  go(seq, animated = false) {
    if (this.isBusy) return;
    const from = this.seq;
    this.#run += 1;
    this.seq = Math.max(this.at, Math.min(this.reel.length, seq));
    this.#onChange(animated && this.seq > from ? this.reel.events(from + 1, this.seq) : null);
  }

  /** @param {number} direction */
  step(direction) {
    this.go(beyond(this.reel.stops.move, this.seq, direction) ?? this.seq, true);
  }

  /** Goes past the answers, to where the seat next chooses. */
  skip() {
    this.go(this.#madeAt[this.made] ?? this.reel.length);
  }
}
