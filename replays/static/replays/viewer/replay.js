// What the viewer is showing. Each part of the page changes it here and listens for the changes:
// "match" (its latest view), "reel", "cursor", "playback", "filter", "review", "dispute",
// "verdict" and "line" (a what-if, which is shown in place of the match).

import { mainSeat, replayPath } from "../parts.js";
import { beyond } from "../reel.js";
import { Line } from "./line.js";

/**
 * @import { Reel } from "../reel.js"
 * @typedef {object} Source Where the match comes from: the service's store, or a file.
 * @property {boolean} isStored
 * @property {string} [name]
 * @property {(viewpoint: string, reel?: Reel, onProgress?: (done: number) => void) => Promise<Reel>} load
 * @property {() => Promise<Api.Verdict>} verdict
 * @property {typeof import("../../shared/proof/own-check.js").checkMatch} ownVerdict
 */

export const SPEEDS = [0.5, 1, 2, 4, 8, 16];
const MOVE_MS = 1100;
const SCORES_MS = 2600;
const FASTEST_ANIMATED = 2;

/**
 * Whether people share this device in a match that is not open: any of them may be the reader.
 * @param {Api.View} match
 */
export const isKeptPrivate = (match) => match.seed === null && match.my_seats.length > 1;

/**
 * "all", seats' numbers and "none", as the API's `seat` spells them. The service has the last word.
 * @param {Api.View} match
 */
export function viewpointsOf(match, isOpen = match.seed !== null) {
  const seats = isOpen ? [...match.seats.keys()] : isKeptPrivate(match) ? [] : match.my_seats;
  return [...(isOpen ? ["all"] : []), ...seats.map(String), "none"];
}

export class Replay {
  #listeners = new EventTarget();
  #reels;
  #wantedViewpoint = "";
  #timer = 0;
  speed = 1;
  /** @type {string | null} */
  filter = null;
  /** @type {Api.Review | null} */
  review = null;
  /** @type {Api.Verdict | null} */
  verdict = null;
  /** @type {Line | null} */
  line = null;

  /**
   * @param {Source} source
   * @param {Api.View} match
   * @param {string} viewpoint
   * @param {Reel} reel
   */
  constructor(source, match, viewpoint, reel) {
    this.source = source;
    this.match = match;
    this.viewpoint = viewpoint;
    this.reel = reel;
    this.#reels = new Map([[viewpoint, reel]]);
    this.seq = reel.stops.move[0];
  }

  /**
   * @param {string} topics
   * @param {(events: Api.Event[] | null) => void} listener
   */
  on(topics, listener) {
    for (const topic of topics.split(" "))
      this.#listeners.addEventListener(topic, (event) =>
        listener(/** @type {CustomEvent<Api.Event[] | null>} */ (event).detail),
      );
  }

  /**
   * As `on`, and once now.
   * @param {string} topics
   * @param {(events: Api.Event[] | null) => void} listener
   */
  watch(topics, listener) {
    this.on(topics, listener);
    listener(null);
  }

  /**
   * @param {string} topic
   * @param {Api.Event[] | null} [detail]
   */
  #say(topic, detail) {
    this.#listeners.dispatchEvent(new CustomEvent(topic, { detail }));
  }

  get isOpen() {
    return !this.source.isStored || this.match.seed !== null;
  }

  get isPlaying() {
    return this.#timer !== 0;
  }

  get view() {
    return this.reel.view(this.seq);
  }

  /** The seat that the page is about: the one looked through, or else the reader's own. */
  get nearSeat() {
    return this.view.seat ?? this.review?.seat ?? mainSeat(this.match);
  }

  get link() {
    const review = this.review ? { review: this.review.seat } : {};
    return replayPath(this.match.id, { at: this.seq, seat: this.viewpoint, ...review });
  }

  /** The events that the filter lets through. */
  get listed() {
    return this.filter ? this.reel.kinds[this.filter] : this.reel.told;
  }

  /**
   * @param {number} seq
   * @param {boolean} animated
   */
  #move(seq, animated) {
    const [from, to] = [this.seq, Math.max(1, Math.min(this.reel.length, seq))];
    if (to === from) return;
    this.seq = to;
    this.#say("cursor", animated && to > from ? this.reel.events(from + 1, to) : null);
  }

  /** @param {number} seq */
  go(seq, animated = false) {
    this.stop();
    this.endLine();
    this.#move(seq, animated);
  }

  /**
   * `direction` is 1 or -1.
   * @param {keyof Reel["stops"]} unit
   * @param {number} direction
   */
  step(unit, direction) {
    if (this.line) return this.line.step(direction);
    this.go(beyond(this.reel.stops[unit], this.seq, direction) ?? this.seq, unit !== "round");
  }

  /** @param {number} direction */
  jump(direction) {
    this.go(beyond(this.listed, this.seq, direction) ?? this.seq);
  }

  play() {
    this.endLine();
    if (this.seq === this.reel.length && this.match.status !== "playing")
      this.go(this.reel.stops.move[0]);
    this.#schedule(MOVE_MS / 4);
    this.#say("playback");
  }

  stop() {
    if (!this.isPlaying) return;
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#say("playback");
  }

  togglePlay() {
    if (this.isPlaying) this.stop();
    else this.play();
  }

  /** @param {number} ms */
  #schedule(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#tick(), ms / this.speed);
  }

  /** At the end of a running match, playback waits for the next move. */
  #tick() {
    this.#move(
      beyond(this.reel.stops.move, this.seq, 1) ?? this.seq,
      this.speed <= FASTEST_ANIMATED,
    );
    if (this.seq === this.reel.length && this.match.status !== "playing") return this.stop();
    this.#schedule(this.reel.event(this.seq).type === "round_ended" ? SCORES_MS : MOVE_MS);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.#say("playback");
  }

  /** @param {string | null} kind */
  setFilter(kind) {
    this.filter = kind;
    this.#say("filter");
  }

  /** @param {Api.Review | null} review */
  setReview(review) {
    this.review = review;
    this.#say("review");
  }

  /** A file that is sound, but has no signature. */
  get isUnsigned() {
    const failure = this.verdict?.failure;
    return failure?.part === "signature" && failure.seq === null && !this.source.isStored;
  }

  /** @param {Api.Verdict} verdict */
  noteVerdict(verdict) {
    this.verdict = verdict;
    this.#say("verdict");
    return verdict;
  }

  noteDispute() {
    this.#say("dispute");
  }

  /**
   * @param {Reel} reel As the seat that is to choose saw the match.
   * @param {number} at
   */
  #newLine(reel, at) {
    /** @type {Line} */
    const line = new Line(this.match.id, reel, at, (events) => {
      if (line === this.line) this.#say("line", events);
    });
    return line;
  }

  /**
   * @param {Reel} reel
   * @param {number} at
   */
  beginLine(reel, at) {
    this.go(at);
    this.line = this.#newLine(reel, at);
    this.#say("line");
    return this.line;
  }

  /**
   * Shows a line at its end.
   * @param {Reel} reel
   * @param {number} at
   * @param {Api.LegalMove[]} moves
   */
  async openLine(reel, at, moves) {
    const line = this.#newLine(reel, at);
    await line.load(moves);
    this.stop();
    this.#move(at, false);
    this.line = line;
    line.go(Infinity);
  }

  endLine() {
    if (!this.line) return;
    this.line = null;
    this.#say("line");
  }

  /** @param {string} viewpoint */
  async reelOf(viewpoint) {
    let reel = this.#reels.get(viewpoint);
    if (!reel || reel.length < this.reel.length) reel = await this.source.load(viewpoint, reel);
    this.#reels.set(viewpoint, reel);
    return reel;
  }

  /** @param {string} viewpoint */
  async lookThrough(viewpoint) {
    this.#wantedViewpoint = viewpoint;
    const reel = await this.reelOf(viewpoint);
    if (viewpoint !== this.#wantedViewpoint) return;
    this.endLine();
    Object.assign(this, { viewpoint, reel, seq: Math.min(this.seq, reel.length) });
    this.#say("reel");
  }

  /**
   * Takes a running match's latest view, and reads the events that led to it.
   * @param {Api.View} match
   */
  async grow(match) {
    if (match.version > this.reel.length) {
      await this.source.load(this.viewpoint, this.reel);
      this.#say("reel");
    }
    if (match.status === this.match.status) return;
    this.match = match;
    this.#say("match");
  }
}
