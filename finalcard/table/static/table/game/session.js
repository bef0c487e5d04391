// One match as this page follows it: the latest view, each event once and in order, and commands.

import { API, request, token } from "../../shared/client/api.js";
import { asAnyone } from "../../shared/client/player.js";
import { follow } from "../../shared/client/stream.js";

const EVENTS_RECALLED = 40; // on opening, so that the list of moves does not start empty

export class Session {
  /** In Pass and Play, the seat whose player holds the device; null behind the privacy screen. */
  holder = null;
  #early = new Map();
  #told = 0;
  #onChange = () => {};

  static async open(id) {
    const path = `/matches/${encodeURIComponent(id)}`;
    const session = new Session(path, await asAnyone("GET", path));
    if (session.isAway) await session.comeBack().catch(() => {}); // the screen offers it again
    return session;
  }

  constructor(path, view) {
    this.path = path;
    this.view = view;
    this.openedAt = view.version;
    this.#told = Math.max(0, view.version - EVENTS_RECALLED);
  }

  get isShared() {
    return this.view.my_seats.length > 1;
  }

  get isAway() {
    const { status, my_seats: held, seats } = this.view;
    return status === "playing" && held.some((seat) => seats[seat].away);
  }

  /** Calls `onChange(view, events)` from now until `signal` aborts. */
  follow({ onChange, onRefused, signal }) {
    this.#onChange = (...change) => signal.aborted || onChange(...change);
    const ticket = () => request("POST", `${this.path}/tickets`, {}, { retry: false });
    follow({
      address: async () => (token() ? (await ticket()).url : `${API}${this.path}/stream`),
      after: () => this.#told,
      on: {
        message: (event) => this.#early.set(event.seq, event),
        view: (view) => this.#receive(view).catch(onRefused),
      },
      isDrained: () => this.view.status !== "playing" && this.#told === this.view.version,
      onRefused,
      signal,
    });
  }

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

  #viewOf(seat) {
    return request("GET", seat === null ? this.path : `${this.path}?seat=${seat}`);
  }

  #accept(view) {
    if (view.version >= this.view.version) this.view = view;
    const events = [];
    while (this.#told < this.view.version && this.#early.has(this.#told + 1)) {
      events.push(this.#early.get((this.#told += 1)));
    }
    for (const seq of this.#early.keys()) if (seq <= this.#told) this.#early.delete(seq);
    this.#onChange(this.view, events);
  }

  async #post(action, body) {
    const { events, view } = await request("POST", `${this.path}/${action}`, body);
    for (const event of events) this.#early.set(event.seq, event);
    await this.#receive(view);
  }

  /** `seen` is the view that the move was chosen from, so it can never land on a later turn. */
  send(move, seen = this.view) {
    return this.#post("commands", { seat: seen.seat, turn_id: seen.turn_id, ...move });
  }

  leave() {
    return this.#post("leave", {});
  }

  comeBack() {
    return this.#post("return", {});
  }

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
    const seats = this.view.seats.map((seat) => ({ ...seat, hand: null }));
    this.view = { ...this.view, seat: null, seats, legal: [], drawn: null };
  }
}
