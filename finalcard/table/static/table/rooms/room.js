// One room as a member's page follows it, in the lobby or at the table. It sends "change".

import { request } from "../../shared/client/api.js";
import { places, refreshPlaces, watchPlaces } from "../../shared/client/places.js";
import { read, write } from "../../shared/client/saved.js";
import { follow } from "../../shared/client/stream.js";
import { offerEntropy } from "../../shared/proof/kept.js";
import { toast } from "../../shared/ui/notices.js";
import { RestoreWatch } from "../../shared/ui/restores.js";
import { go, reload } from "../../shared/ui/router.js";

const ENTRIES_KEPT = 20;
/** @type {Partial<Record<Api.RoomEvent["type"], string>>} */
const DEPARTURES = {
  member_left: "You have left the room.",
  member_removed: "The host has removed you from the room.",
};

const entered = () => read("tables", /** @type {string[]} */ ([]));

export class Room extends EventTarget {
  /** Why the player is no longer a member, in words. @type {string | null} */
  gone = null;
  /** Their seat in the running match, if they have one. @type {Api.Place | null} */
  seat = null;
  /** Nobody is at the running match's table. */
  isDeserted = false;
  /** @type {Set<string>} */
  #ended = new Set();
  #signal;
  #offering = Promise.resolve();
  /** The latest change, until the service has answered it. @type {Promise<void> | null} */
  #unsaved = null;

  /**
   * @param {Api.Room} view
   * @param {Api.Profile} me
   * @param {AbortSignal} signal
   */
  static async open(view, me, signal) {
    await refreshPlaces();
    return new Room(view, me.id, signal);
  }

  /**
   * @param {Api.Room} view
   * @param {string} me
   * @param {AbortSignal} signal
   */
  constructor(view, me, signal) {
    super();
    this.view = view;
    this.me = me;
    this.code = view.code;
    this.path = /** @type {const} */ (`/rooms/${view.code}`);
    this.#signal = signal;
    this.#findSeat();
    watchPlaces(() => this.#findSeat(), signal);
    this.#offer();
  }

  get isHost() {
    return this.view.host === this.me;
  }

  get host() {
    return this.view.members.find(({ id }) => id === this.view.host);
  }

  get isPlaying() {
    return this.view.status === "playing" && !this.#ended.has(this.view.match);
  }

  /** Someone who has been to the table, and has come back to the lobby, may stay there. */
  get isDueAtTable() {
    return this.isPlaying && this.seat?.away === false && !entered().includes(this.seat.match);
  }

  noteEntered() {
    write("tables", [...new Set([this.view.match, ...entered()])].slice(0, ENTRIES_KEPT));
  }

  /** @param {{ id: string }} member */
  isAway({ id }) {
    return id !== this.me && this.view.present?.includes(id) === false;
  }

  /**
   * The room's own stream hears of a match's end a few seconds late.
   * @param {string} match
   */
  noteEnd(match) {
    this.#ended.add(match);
    this.#changed();
  }

  /**
   * Takes in an answer or a message. A match that starts meanwhile seats every member.
   * @param {Api.Room} latest
   */
  accept(latest) {
    if (this.#signal.aborted || latest.version < this.view.version) return;
    if (latest.status !== "playing") this.#ended.add(latest.match);
    const hasStarted = latest.match !== this.view.match && latest.status === "playing";
    this.view = latest;
    if (hasStarted) go(`/match/${latest.match}`, { replace: true });
    else this.#changed();
    this.#offer();
  }

  #offer() {
    const isWanted = () => !this.#signal.aborted && !this.gone;
    this.#offering = this.#offering.then(() => (isWanted() ? offerEntropy(this.view) : undefined));
    return this.#offering;
  }

  /**
   * Changes are sent one at a time, so that none overtakes another.
   * @param {Api.Body<"PATCH", "/rooms/CODE">} changes
   */
  async change(changes) {
    const send = async () => this.accept(await request("PATCH", this.path, changes));
    const saving = (this.#unsaved = this.#unsaved?.then(send, send) ?? send());
    try {
      await saving;
    } finally {
      if (this.#unsaved === saving) this.#unsaved = null;
    }
  }

  async leave() {
    await request("POST", `${this.path}/leave`, {});
    this.#beGone(DEPARTURES.member_left);
  }

  /** Waits for the changes on their way. If the last of them is refused, no match starts. */
  async start() {
    while (this.#unsaved) await this.#unsaved;
    await this.#offer();
    const asked = this.isDeserted ? { even_if_deserted: true } : {};
    this.accept(await request("POST", `${this.path}/start`, asked));
  }

  /** @param {string} [player] Left out, the player takes the role. */
  async makeHost(player) {
    this.accept(await request("POST", `${this.path}/host`, { player }));
  }

  /** @param {(event: Api.RoomEvent, isNews: boolean) => void} onEvent */
  follow(onEvent) {
    const opened = this.view.version;
    const ticket = () => request("POST", `${this.path}/tickets`, {}, { retry: false });
    const watch = new RestoreWatch(this.#signal);
    /** @type {Api.RoomEvent | undefined} */
    let last;
    follow({
      address: async () => (await ticket()).url,
      after: () => watch.resume(this.view.version, last) ?? 0,
      on: {
        message: (/** @type {Api.RoomEvent} */ event) => {
          if (!watch.isNew(event)) return;
          last = event;
          onEvent(event, event.seq > opened);
          const isOfMe = event.seq > opened && event.data.player?.id === this.me;
          if (isOfMe && event.type in DEPARTURES) this.#beGone(DEPARTURES[event.type]);
        },
        room: (/** @type {Api.Room} */ latest) => watch.isCurrent(latest) && this.accept(latest),
      },
      caughtUpAt: "room",
      isDrained: () => this.gone !== null,
      onRefused: ({ status }) => {
        if (status === 401) reload();
        else
          this.#beGone(status === 404 ? "The room has closed." : "You are no longer in the room.");
      },
      signal: this.#signal,
    });
  }

  /** @param {string} words */
  #beGone(words) {
    if (this.gone) return;
    this.gone = words;
    toast(words, "leave");
    this.#changed();
  }

  #findSeat() {
    const place = places().find(({ room }) => room === this.code);
    const seat = place?.match ? place : null;
    this.isDeserted = Boolean(place?.deserted);
    if (this.seat && this.seat.match !== seat?.match) this.#ended.add(this.seat.match);
    this.seat = seat;
    this.#changed();
  }

  #changed() {
    if (!this.#signal.aborted) this.dispatchEvent(new Event("change"));
  }
}
