// Waiting for the service: for what a worker has yet to make, and for a time on its clock.

import { pause, serviceNow } from "./api.js";

const ASK_AGAIN_MS = 1000;
const LOOK_MS = 2000;

/**
 * Asks until the answer is no longer pending. Gives null if `signal` aborts first.
 * @template {object} Answer
 * @param {() => Promise<Answer>} ask
 * @param {{ signal?: AbortSignal, onPending?: (answer: Extract<Answer, { status: "pending" }>) => void }} [options]
 * @returns {Promise<Exclude<Answer, { status: "pending" }> | null>}
 */
export async function whenMade(ask, { signal, onPending } = {}) {
  while (!signal?.aborted) {
    const answer = await ask();
    if (signal?.aborted) break;
    if (!("status" in answer && answer.status === "pending"))
      return /** @type {Exclude<Answer, { status: "pending" }>} */ (answer);
    onPending?.(/** @type {Extract<Answer, { status: "pending" }>} */ (answer));
    await pause(ASK_AGAIN_MS);
  }
  return null;
}

/**
 * Calls `then` once `stamp` has passed. It keeps looking, since a timer stops while a device sleeps.
 * @param {string} stamp
 * @param {() => void} then
 * @param {AbortSignal} signal
 */
export async function whenPassed(stamp, then, signal) {
  do await pause(LOOK_MS);
  while (!signal.aborted && (document.hidden || serviceNow() < Date.parse(stamp)));
  if (!signal.aborted) then();
}
