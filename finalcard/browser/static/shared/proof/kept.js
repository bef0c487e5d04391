// What this device keeps so as to check a match afterwards: what its player asked for, the
// entropy that it sent, and receipts.

import { Problem, request } from "../client/api.js";
import { read, write } from "../client/saved.js";
import { hex } from "./verifier.js";

const MATCHES_KEPT = 100;
const RECEIPTS_KEPT = 8; // for each match: the earliest, which no later rewriting can suit, and the last
const OFFERS_KEPT = 40;
const MATCHES_LOOKED_AT = 10;
const NOT_TAKEN = ["entropy_given", "stale_commitment"];

/**
 * @import { Asked, Kept } from "./verifier.js"
 * A room as it was last shown, with each member's team if it has teams.
 * @typedef {{ version: number, asked: Asked, teams: Record<string, number> }} Seen
 * Entropy for a room's next match. `after` is the room's match when the service took it.
 * @typedef {{ room: string, commitment: string, entropy: string, taken?: boolean, after?: string | null, seen?: Seen }} Offer
 */

export const newEntropy = () => hex(crypto.getRandomValues(new Uint8Array(32)));

/**
 * Evidence outlasts a sign-out, so it must hold no id: that would open the match to the next user.
 * This much of one tells matches apart.
 * @param {string} match
 */
const nameOf = (match) => `evidence.${match.slice(0, 13)}`;

/** @type {(kept: Kept, match?: string) => Kept} */
const naming = (kept, match) => ({
  ...kept,
  receipts: kept.receipts?.map((receipt) => ({ ...receipt, match })),
});

/** Release 1.1.0 kept it under the whole id. @type {(match: string) => Kept} */
export const keptFor = (match) => naming(read(nameOf(match), read(`kept.${match}`, {})), match);

/**
 * @param {string} match
 * @param {Kept} more
 */
export function keep(match, more) {
  const names = [...new Set([nameOf(match), ...read("evidence", /** @type {string[]} */ ([]))])];
  for (const old of names.splice(MATCHES_KEPT)) write(old, null);
  write("evidence", names);
  write(nameOf(match), naming({ ...keptFor(match), ...more }));
}

/**
 * Play never waits for this, and a receipt that does not come costs only some evidence.
 * @param {Api.View} view
 */
export async function keepReceipt({ id, my_seats: held }) {
  if (!held.length) return;
  const path = /** @type {const} */ (`/matches/${id}/receipt`);
  const receipt = await request("GET", path, undefined, { retry: false }).catch(() => {});
  const { receipts = [] } = keptFor(id);
  if (receipt && !receipts.some(({ hash }) => hash === receipt.hash))
    keep(id, { receipts: [...receipts.slice(0, RECEIPTS_KEPT - 1), receipt] });
}

const offers = () => read("offers", /** @type {Offer[]} */ ([]));

/** @param {Offer} offer */
function noteOffer(offer) {
  const others = offers().filter(({ entropy }) => entropy !== offer.entropy);
  write("offers", [...others, offer].slice(-OFFERS_KEPT));
}

/** @type {(room: Api.Room) => Seen} */
const seenIn = ({ version, ruleset, options, size, bot_level, bot_delay_ms, members }) => ({
  version,
  asked: { ruleset, options, size, bot_level, bot_delay_ms },
  teams: Object.fromEntries(members.flatMap(({ id, team }) => (team === null ? [] : [[id, team]]))),
});

/** @param {Api.Room} room */
function noteSettings(room) {
  const offer = offers().find(({ commitment }) => commitment === room.commitment);
  if (!offer || room.version <= (offer.seen?.version ?? 0)) return;
  const noted = { ...offer, seen: seenIn(room) };
  write(
    "offers",
    offers().map((each) => (each.entropy === offer.entropy ? noted : each)),
  );
}

/**
 * Adds this device's entropy to a room's next match, unless it has already.
 * @param {Api.Room} room
 */
export async function offerEntropy(room) {
  try {
    noteSettings(room);
    await Promise.all([send(room), bind(room)]);
  } catch (error) {
    if (!(error instanceof Problem)) throw error; // the room's next change tries again
  }
}

/**
 * Joins a room with entropy for its next match, which might start before any could follow.
 * @param {Api.Invitation} invitation
 */
export async function joinWithEntropy({ code, commitment }) {
  const path = /** @type {const} */ (`/rooms/${code}/join`);
  const earlier = offers().find((offer) => offer.commitment === commitment);
  /** @type {Offer} */
  const offer = earlier ?? { room: code, commitment, entropy: newEntropy() };
  noteOffer(offer);
  try {
    const room = await request("POST", path, { commitment, entropy: offer.entropy });
    if (!offer.taken)
      noteOffer({ ...offer, taken: room.commitment === commitment, after: room.match });
  } catch (error) {
    if (!(error instanceof Problem && NOT_TAKEN.includes(error.code))) throw error;
    noteOffer({ ...offer, taken: false });
    await request("POST", path, {});
  }
}

/** @param {Api.Room} room */
async function send(room) {
  const { code, commitment } = room;
  const earlier = offers().find((offer) => offer.commitment === commitment);
  if (!commitment || earlier?.taken !== undefined) return;
  const offer = earlier ?? { room: code, commitment, entropy: newEntropy(), seen: seenIn(room) };
  noteOffer(offer); // first, so that another tab or a reload sends the same
  try {
    const sent = { commitment, entropy: offer.entropy };
    const { match } = await request("POST", `/rooms/${code}/entropy`, sent, { retry: false });
    noteOffer({ ...offer, taken: true, after: match });
  } catch (error) {
    if (error instanceof Problem && error.status === 409) noteOffer({ ...offer, taken: false });
    else throw error;
  }
}

/**
 * The first entropy that the service took before a match must be in that match. So a service that
 * tries another commitment, in the hope of a better deal, is found out.
 * @param {Api.Room} room
 */
async function bind({ code, match }) {
  const due = offers().find(({ room, taken }) => room === code && taken);
  if (!due || due.after === match) return;
  const path = /** @type {const} */ (`/rooms/${code}/matches?limit=${MATCHES_LOOKED_AT}`);
  const { results, next } = await request("GET", path, undefined, { retry: false });
  const played = [...results.map(({ id }) => id), ...(next ? [] : [null])]; // newest first
  const place = played.indexOf(due.after);
  if (place === 0) return;
  if (place > 0) await keepIfSeated(results[place - 1], due);
  const isSpent = (/** @type {Offer} */ offer) => offer.room === code && offer.after === due.after;
  write(
    "offers",
    offers().filter((offer) => !isSpent(offer)),
  );
}

/**
 * Someone who left the room before its match is rightly left out of the seed.
 * @param {Api.RoomMatch} played
 * @param {Offer} offer
 */
async function keepIfSeated({ id, settings_version: settled }, { commitment, entropy, seen }) {
  const { my_seats: held, seats } = await request("GET", `/matches/${id}`, undefined, {
    retry: false,
  });
  if (!held.length) return;
  // The host may rightly have changed the room after this device last saw it.
  const wasFinal = seen && settled !== null && seen.version >= settled;
  const asked = wasFinal ? askedOf(seen, seats[held[0]].player?.id) : undefined;
  keep(id, { commitment, entropy, room: true, seat: held[0], asked });
}

/** @type {(seen: Seen, player: string) => Asked} */
function askedOf({ asked, teams }, player) {
  const people = [0, 1].map((side) => Object.values(teams).filter((team) => team === side).length);
  return player in teams ? { ...asked, people, team: teams[player] } : asked;
}

/**
 * What to hold the match to. Entropy that was sent to a room counts only for someone who was seated.
 * @param {Api.View} view
 * @param {string} [commitment] The match's own, by which entropy is found if its start was missed.
 * @returns {Kept}
 */
export function evidenceFor({ id, my_seats: held }, commitment) {
  const offer = offers().find((each) => each.commitment === commitment && each.taken);
  const found = offer && { commitment, entropy: offer.entropy, room: true };
  const kept = { match: id, ...found, ...keptFor(id) };
  const seat = kept.seat ?? held[0];
  if (!kept.room) return kept;
  return seat === undefined ? { match: id, receipts: kept.receipts } : { ...kept, seat };
}
