// What this device keeps so as to check a match afterwards: the entropy that it sent, and receipts.

import { Problem, request } from "../client/api.js";
import { read, write } from "../client/saved.js";
import { hex } from "./verifier.js";

const MATCHES_KEPT = 100;
const RECEIPTS_KEPT = 8; // for each match: the earliest, which no later rewriting can suit, and the last
const OFFERS_KEPT = 40;
const MATCHES_LOOKED_AT = 10;

/**
 * @import { Kept } from "./verifier.js"
 * Entropy for a room's next match. `after` is the room's match when the service took it.
 * @typedef {{ room: string, commitment: string, entropy: string, taken?: boolean, after?: string | null }} Offer
 */

export const newEntropy = () => hex(crypto.getRandomValues(new Uint8Array(32)));

/** @type {(match: string) => Kept} */
export const keptFor = (match) => read(`kept.${match}`, {});

/**
 * @param {string} match
 * @param {Kept} more
 */
export function keep(match, more) {
  const matches = [...new Set([match, ...read("kept", /** @type {string[]} */ ([]))])];
  for (const old of matches.splice(MATCHES_KEPT)) write(`kept.${old}`, null);
  write("kept", matches);
  write(`kept.${match}`, { ...keptFor(match), ...more });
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

/**
 * Adds this device's entropy to a room's next match, unless it has already.
 * @param {Api.Room} room
 */
export async function offerEntropy(room) {
  try {
    await Promise.all([send(room), bind(room)]);
  } catch (error) {
    if (!(error instanceof Problem)) throw error; // the room's next change tries again
  }
}

/** @param {Api.Room} room */
async function send({ code, commitment }) {
  const earlier = offers().find((offer) => offer.commitment === commitment);
  if (!commitment || earlier?.taken !== undefined) return;
  const offer = earlier ?? { room: code, commitment, entropy: newEntropy() };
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
  const { commitment, entropy } = due;
  if (place > 0) keep(played[place - 1], { commitment, entropy, room: true });
  const isSpent = (/** @type {Offer} */ offer) => offer.room === code && offer.after === due.after;
  write(
    "offers",
    offers().filter((offer) => !isSpent(offer)),
  );
}

/**
 * What to hold the match to. Entropy that was sent to a room counts only for someone who was seated.
 * @param {Api.View} view
 * @param {string} [commitment] The match's own, by which entropy is found if its start was missed.
 * @returns {Kept}
 */
export function evidenceFor({ id, my_seats: held }, commitment) {
  const offer = offers().find((each) => each.commitment === commitment && each.taken);
  const kept = { ...(offer && { commitment, entropy: offer.entropy, room: true }), ...keptFor(id) };
  if (!kept.room) return kept;
  return held.length ? { ...kept, seat: held[0] } : { receipts: kept.receipts };
}
