// Who is playing in this browser. A guest is made the first time one is needed.

import { isBan, isUnknownToken, Problem, request, setToken, token } from "./api.js";

/** @type {Promise<void> | null} */
let arriving = null;

/** @param {string} [name] */
async function ensurePlayer(name) {
  if (token()) return;
  arriving ??= request("POST", "/guests", name ? { name } : {})
    .then((guest) => setToken(guest.token))
    .finally(() => (arriving = null));
  await arriving;
}

/**
 * Sends a request that works without a token too, as it must once the token has been revoked.
 * A banned player, too, may read what anyone can.
 * @type {Api.Send}
 */
export async function asAnyone(method, path, body) {
  const sent = token();
  try {
    return await request(method, path, body);
  } catch (error) {
    if (isBan(error) && method === "GET") return request(method, path, body, { anonymous: true });
    if (!isUnknownToken(error) || !sent) throw error;
    return request(method, path, body);
  }
}

/**
 * Sends a request as the stored player, or as a new guest if there is none. If the stored one turns
 * out to be signed out it fails, since the person did not mean to do this as somebody else.
 * @type {Api.Send}
 */
export async function asPlayer(method, path, body) {
  await ensurePlayer();
  return request(method, path, body);
}

/**
 * Reads something of the player's own, or null if there is no player here.
 * @type {Api.Get}
 */
export async function mine(path) {
  if (!token()) return null;
  try {
    return await request("GET", path);
  } catch (error) {
    if (!isUnknownToken(error)) throw error;
    return null;
  }
}

/**
 * Renames the stored player, and never makes a new one.
 * @param {string} typed
 */
export async function rename(typed) {
  const name = typed.trim();
  if (!name) throw new Problem(400, { errors: { name: ["A name needs a visible character."] } });
  return request("PATCH", "/me", { name });
}

/**
 * Names a new guest, or renames the player if `name` is not blank and not what `me` has already.
 * @param {string} typed
 * @param {Api.Profile | null} [me]
 */
export async function setName(typed, me = null) {
  const name = typed.trim();
  if (!token()) await ensurePlayer(name);
  else if (name && name !== me?.name) await rename(name);
}
