// One room as a member's page follows it, in the lobby or at the table. It sends "change".

import { request } from "../../shared/client/api.js";
import { places, refreshPlaces, watchPlaces } from "../../shared/client/places.js";
import { poll } from "../../shared/client/polling.js";
import { read, write } from "../../shared/client/saved.js";
import { follow } from "../../shared/client/stream.js";
import { offerEntropy } from "../../shared/proof/kept.js";
import { clearToast, toast } from "../../shared/ui/notices.js";
import { RestoreWatch } from "../../shared/ui/restores.js";
import { go, reload } from "../../shared/ui/router.js";
import { holdAnew } from "../../shared/ui/taps.js";
import { invitationTo, LET_BACK, LOOK_EVERY_MS } from "./invitation.js";

const ENTRIES_KEPT = 20;
const LEFT = "You have left the room.";
const REMOVED = "The host has removed you from the room.";

const entered = () => read("tables", /** @type {string[]} */ ([]));

export class Room extends EventTarget {
  /** Why the player is no longer a member, in words. @type {string | null} */
  gone = null;
  /** The host has removed them, or did and has now let them back. @type {"out" | "undone" | null} */
  removal = null;
  /** Their seat in the running match, if they have one. @type {Api.Place | null} */
  seat = null;
  /** Nobody is at the running match's table. */
  isDeserted = false;
  /** @type {Set<string>} */
  #ended = new Set();
  #signal;
  #offering = Promise.resolve();
  /** The changes that the service has yet to answer, oldest first. @type {Promise<void>[]} */
  #unsaved = [];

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
    const saving = this.#unsaved.at(-1)?.then(send, send) ?? send();
    this.#unsaved.push(saving);
    try {
      await saving;
    } catch (error) {
      holdAnew(".next-step button"); // a finger may be on its way to a match with that change
      throw error;
    } finally {
      this.#unsaved.shift();
    }
  }

  async leave() {
    await request("POST", `${this.path}/leave`, {});
    this.#beGone(LEFT);
  }

  /** Waits for the changes on their way, and fails if any of them is refused. */
  async saved() {
    while (this.#unsaved.length) await Promise.all(this.#unsaved);
  }

  /** @param {Api.RoomMember[]} members Those whom the host expects to play. */
  async start(members) {
    await this.#offer();
    const asked = { members: members.map(({ id }) => id), even_if_deserted: this.isDeserted };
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
          if (isOfMe && event.type === "member_left") this.#beGone(LEFT);
          if (isOfMe && event.type === "member_removed") this.#watchDoor(true);
          if (event.seq > opened && event.type === "history_rewritten") {
            // The name could be anywhere: in the chat, a preview, a seat or the list of moves.
            clearToast();
            reload();
          }
        },
        room: (/** @type {Api.Room} */ latest) => watch.isCurrent(latest) && this.accept(latest),
      },
      caughtUpAt: "room",
      isDrained: () => this.gone !== null,
      onRefused: ({ status }) => {
        if (status === 401) reload();
        else if (status === 403) this.#watchDoor(false);
        else this.#beGone("The room has closed.");
      },
      signal: this.#signal,
    });
  }

  /**
   * Finds out why the player is out. If they were removed, it watches for that to be undone.
   * @param {boolean} isRemoved Whether that is known already.
   */
  #watchDoor(isRemoved) {
    /** @type {(removal: Room["removal"], words: string) => void} */
    const note = (removal, words) => {
      this.removal = removal;
      this.#beGone(words);
    };
    if (isRemoved) note("out", REMOVED);
    poll(async () => {
      const invitation = await invitationTo(this.code);
      if (!invitation) note("out", REMOVED);
      else if (invitation.joined && this.removal) reload();
      else if (invitation.let_back) note("undone", LET_BACK);
      else note(null, "You are no longer in the room.");
      return this.removal && LOOK_EVERY_MS;
    }, this.#signal);
  }

  /** @param {string} words */
  #beGone(words) {
    if (this.gone === words || this.#signal.aborted) return;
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
