// One match as this page follows it: the latest view, each event once and in order, and commands.
// It sends "change" after each.

import { API, Problem, request, token } from "../../shared/client/api.js";
import { asAnyone } from "../../shared/client/player.js";
import { follow } from "../../shared/client/stream.js";
import { RestoreWatch } from "../../shared/ui/restores.js";

const EVENTS_RECALLED = 40; // on opening, so that the list of moves does not start empty
const MOST_RECALLED = 900; // for someone who has been away; one batch of the stream holds them

const MATCH_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/;

/** @typedef {(view: Api.View, events: Api.Event[]) => void} OnChange */

/**
 * Whether the viewer has given up every seat that they hold.
 * @param {Pick<Api.View, "my_seats"> & { seats: { resigned?: boolean }[] }} match
 */
export const hasResigned = ({ my_seats: held, seats }) =>
  held.length > 0 && held.every((seat) => seats[seat].resigned);

export class Session extends EventTarget {
  /**
   * In Pass and Play, the seat whose player holds the device; null behind the privacy screen.
   * @type {number | null}
   */
  holder = null;
  /** Giving up a tournament's match is a forfeit there, whatever the match itself calls it. */
  isInTournament = false;
  /** @type {Map<number, Api.Event>} */
  #early = new Map();
  #told = 0;
  /** @type {Api.Event | undefined} */
  #lastTold;
  /** @type {OnChange} */
  #onChange = () => {};

  /** @param {string} link An id as a link gives it, perhaps with a full stop after it. */
  static async open(link) {
    const [id] = MATCH_ID.exec(link.toLowerCase()) ?? [];
    if (!id)
      throw new Problem(404, { detail: "There is no such match. The link may be cut short." });
    const session = new Session(await asAnyone("GET", `/matches/${id}?words=true&voice=you`));
    if (session.isAway) await session.comeBack().catch(() => {}); // the screen offers it again
    return session;
  }

  /** @param {Api.View} view */
  constructor(view) {
    super();
    this.path = /** @type {const} */ (`/matches/${view.id}`);
    this.view = view;
    this.openedAt = view.version;
    this.#told = Math.max(0, view.version - EVENTS_RECALLED);
  }

  /**
   * Has `follow` begin early enough to tell what came after that event.
   * @param {number} seq
   */
  recallAfter(seq) {
    this.#told = Math.max(Math.min(this.#told, seq), this.openedAt - MOST_RECALLED);
  }

  get isShared() {
    return this.view.my_seats.length > 1;
  }

  /** The query for words. On a shared device the next player reads them too. */
  get #words() {
    return `words=true&voice=${this.isShared ? "public" : "you"}`;
  }

  get isAway() {
    const { status, my_seats: held, seats } = this.view;
    return status === "playing" && held.some((seat) => seats[seat].away && !seats[seat].resigned);
  }

  /**
   * Calls `onChange(view, events)` from now until `signal` aborts.
   * @param {{ onChange: OnChange, onRefused: (error: unknown) => void, signal: AbortSignal }} following
   */
  follow({ onChange, onRefused, signal }) {
    this.#onChange = (...change) => signal.aborted || onChange(...change);
    const ticket = () => request("POST", `${this.path}/tickets`, {}, { retry: false });
    const watch = new RestoreWatch(signal);
    let wasLost = false;
    follow({
      address: async () => {
        const url = token() ? (await ticket()).url : `${API}${this.path}/stream`;
        // A stream says nothing at all if the match has ended short of the last event told.
        const held = this.view.version;
        if (wasLost) watch.isCurrent(await this.#viewOf(null), held);
        wasLost = true;
        return `${url}${url.includes("?") ? "&" : "?"}${this.#words}`;
      },
      after: () => watch.resume(this.view.version, this.#lastTold) ?? this.#told,
      on: {
        message: (/** @type {Api.Event} */ event) =>
          watch.isNew(event) && this.#early.set(event.seq, event),
        view: (/** @type {Api.View} */ view) => {
          if (!watch.isCurrent(view)) return;
          // Each connection is greeted with a view, which is seldom worth drawing again.
          const isNews = this.#early.size > 0 || JSON.stringify(view) !== JSON.stringify(this.view);
          if (isNews) this.#receive(view).catch(onRefused);
        },
      },
      caughtUpAt: "view",
      isDrained: () => this.view.status !== "playing" && this.#told === this.view.version,
      onRefused,
      signal,
    });
  }

  /**
   * @param {Api.View} view
   * @returns {Promise<void>}
   */
  async #receive(view) {
    if (view.seat === null && view.status !== "playing") this.holder = null;
    // A shared device follows the spectator's stream, and asks for a hand only while it is shown.
    if (this.isShared && view.seat !== this.holder && view.version > this.view.version) {
      const seat = this.holder;
      const fresh = await this.#viewOf(seat);
      return seat === this.holder ? this.#accept(fresh) : this.#receive(view);
    }
    this.#accept(this.isShared && view.seat !== this.holder ? this.view : view);
  }

  /** @param {number | null} seat */
  #viewOf(seat) {
    return request("GET", `${this.path}?seat=${seat ?? "none"}`);
  }

  /** @param {Api.View} view */
  #accept(view) {
    if (view.version >= this.view.version) this.view = view;
    const events = [];
    while (this.#told < this.view.version && this.#early.has(this.#told + 1)) {
      events.push(this.#early.get((this.#told += 1)));
    }
    this.#lastTold = events.at(-1) ?? this.#lastTold;
    for (const seq of this.#early.keys()) if (seq <= this.#told) this.#early.delete(seq);
    this.#onChange(this.view, events);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {{ events: Api.Event[], view: Api.View }} outcome */
  async #absorb({ events, view }) {
    for (const event of events) this.#early.set(event.seq, event);
    await this.#receive(view);
  }

  /**
   * `seen` is the view that the move was chosen from, so it can never land on a later turn.
   * @param {Api.Command} move
   */
  async send(move, seen = this.view) {
    const command = { seat: seen.seat, turn_id: seen.turn_id, ...move };
    await this.#absorb(await request("POST", `${this.path}/commands?${this.#words}`, command));
  }

  async leave() {
    await this.#absorb(await request("POST", `${this.path}/leave?${this.#words}`, {}));
  }

  async resign() {
    await this.#absorb(await request("POST", `${this.path}/resign?${this.#words}`, {}));
  }

  async hurry() {
    await this.#absorb(await request("POST", `${this.path}/hurry?${this.#words}`, {}));
  }

  async comeBack() {
    await this.#absorb(await request("POST", `${this.path}/return?${this.#words}`, {}));
  }

  /**
   * @param {number} seat
   * @returns {Promise<void>}
   */
  async reveal(seat) {
    const view = await this.#viewOf(seat);
    const overtaken = view.version < this.view.version;
    if (overtaken) return this.reveal(seat);
    this.holder = seat;
    this.#accept(view);
  }

  /** Forgets the holder's hand at once, without waiting for the service. */
  conceal() {
    this.holder = null;
    const seats = this.view.seats.map((seat) => ({ ...seat, hand: /** @type {null} */ (null) }));
    this.view = {
      ...this.view,
      seat: null,
      seats,
      legal: [],
      drawn: null,
      labels: [],
      hand_text: "",
    };
  }
}
