// Who is playing in this browser. A guest is made the first time one is needed.

import { request, setToken, token } from "./api.js";
import { write } from "./saved.js";

let arriving = null;

export function forgetPlayer() {
  setToken(null);
  write("place", null);
}

export async function ensurePlayer(name) {
  if (token()) return;
  arriving ??= request("POST", "/guests", name ? { name } : {})
    .then((guest) => setToken(guest.token))
    .finally(() => (arriving = null));
  await arriving;
}

/** Sends a request that works without a token too. A token that has been revoked is dropped. */
export async function asAnyone(method, path, body) {
  const sent = token();
  try {
    return await request(method, path, body);
  } catch (error) {
    if (error.status !== 401 || !sent) throw error;
    if (token() === sent) forgetPlayer();
    return request(method, path, body);
  }
}

/** Sends a request as the stored player, or else as a new guest. */
export async function asPlayer(method, path, body) {
  await ensurePlayer();
  try {
    return await asAnyone(method, path, body);
  } catch (error) {
    if (error.status !== 401) throw error;
    await ensurePlayer();
    return request(method, path, body);
  }
}

/** Reads something of the player's own, or null if nobody has played here yet. */
export async function mine(path) {
  const sent = token();
  if (!sent) return null;
  try {
    return await request("GET", path);
  } catch (error) {
    if (error.status !== 401) throw error;
    if (token() === sent) forgetPlayer();
    return null;
  }
}

/** Names a new guest, or renames the player if `name` is not blank and not what `me` has already. */
export async function setName(typed, me = null) {
  const name = typed.trim();
  if (!token()) await ensurePlayer(name);
  else if (name && name !== me?.name) await asPlayer("PATCH", "/me", { name });
}
