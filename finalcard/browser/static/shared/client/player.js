// Who is playing in this browser. A guest is made the first time one is needed.

import { Problem, request, setToken, token } from "./api.js";
import { write } from "./saved.js";

/** @type {Promise<void> | null} */
let arriving = null;

/** @param {unknown} error */
const isUnknownToken = (error) => error instanceof Problem && error.status === 401;

export function forgetPlayer() {
  setToken(null);
  write("place", null);
}

/** @param {string} [name] */
export async function ensurePlayer(name) {
  if (token()) return;
  arriving ??= request("POST", "/guests", name ? { name } : {})
    .then((guest) => setToken(guest.token))
    .finally(() => (arriving = null));
  await arriving;
}

/**
 * Sends a request that works without a token too. A token that has been revoked is dropped.
 * @type {Api.Send}
 */
export async function asAnyone(method, path, body) {
  const sent = token();
  try {
    return await request(method, path, body);
  } catch (error) {
    if (!isUnknownToken(error) || !sent) throw error;
    if (token() === sent) forgetPlayer();
    return request(method, path, body);
  }
}

/**
 * Sends a request as the stored player, or else as a new guest.
 * @type {Api.Send}
 */
export async function asPlayer(method, path, body) {
  await ensurePlayer();
  try {
    return await asAnyone(method, path, body);
  } catch (error) {
    if (!isUnknownToken(error)) throw error;
    await ensurePlayer();
    return request(method, path, body);
  }
}

/**
 * Reads something of the player's own, or null if nobody has played here yet.
 * @type {Api.Get}
 */
export async function mine(path) {
  const sent = token();
  if (!sent) return null;
  try {
    return await request("GET", path);
  } catch (error) {
    if (!isUnknownToken(error)) throw error;
    if (token() === sent) forgetPlayer();
    return null;
  }
}

/**
 * Names a new guest, or renames the player if `name` is not blank and not what `me` has already.
 * @param {string} typed
 * @param {Api.Profile | null} [me]
 */
export async function setName(typed, me = null) {
  const name = typed.trim();
  if (!token()) await ensurePlayer(name);
  else if (name && name !== me?.name) await asPlayer("PATCH", "/me", { name });
}
