// Waiting for the service: for what a worker has yet to make, and for its day to end.

import { pause, serviceNow } from "./api.js";
import { asAnyone } from "./player.js";

const ASK_AGAIN_MS = 1000;
const [LOOK_MS, LONGEST_LOOK_MS] = [1000, 30_000];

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
 * Calls `then` once the service has begun the day after the one that ends at `endsAt`.
 * It keeps looking at the clock, since a timer stops while a device sleeps.
 * @param {string} endsAt
 * @param {() => void} then
 * @param {AbortSignal} signal
 */
export async function afterMidnight(endsAt, then, signal) {
  for (let wait = LOOK_MS; !signal.aborted; ) {
    await pause(wait);
    if (signal.aborted || document.hidden || serviceNow() < Date.parse(endsAt)) continue;
    const today = await asAnyone("GET", "/daily/today?limit=1").catch(
      () => /** @type {null} */ (null),
    );
    if (Date.parse(today?.ends_at) > Date.parse(endsAt)) return signal.aborted || then();
    wait = Math.min(2 * wait, LONGEST_LOOK_MS);
  }
}
