// How far the player has seen a match. The service keeps it, so that it holds on every device.

import { Problem, request, token } from "../../shared/client/api.js";
import { mine } from "../../shared/client/player.js";

/**
 * The last event that the player saw on an earlier visit. A spectator has missed nothing.
 * @param {Api.View} view
 */
export async function seenTo({ id, version, my_seats: held }) {
  const entry = held.length > 0 && (await mine(`/me/matches/${id}`));
  return entry ? entry.seen_to : version;
}

/**
 * Gives a function to call with each view that has been drawn.
 * @param {Api.View} match
 * @param {number} saved
 * @param {AbortSignal} signal
 */
export function createBookmark({ id, my_seats: held }, saved, signal) {
  const owner = token();
  let seen = saved;

  function save() {
    if (seen <= saved || !held.length || token() !== owner) return;
    const [before, version] = [saved, (saved = seen)];
    request("PUT", `/me/matches/${id}/seen`, { version }, { retry: false, keepalive: true }).catch(
      (error) => (error instanceof Problem ? (saved = before) : reportError(error)),
    );
  }
  document.addEventListener("visibilitychange", save, { signal });
  signal.addEventListener("abort", save);

  /** @param {Api.View} view */
  return ({ version, status, options }) => {
    if (document.hidden) return;
    seen = version;
    // At a quick table that would double the requests, so it waits until the player goes.
    if (status !== "playing" || options.turn_hours > 0) save();
  };
}
