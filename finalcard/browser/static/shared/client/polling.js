// Asks again and again, for what has no stream.

import { Problem } from "./api.js";

const AFTER_A_FAILURE_MS = 3000;

/**
 * Runs `look` now, and again after the milliseconds that it gives; null waits until the page is
 * next returned to. The function returned looks at once.
 * @param {() => Promise<number | null>} look
 * @param {AbortSignal} [signal]
 */
export function poll(look, signal) {
  let timer = 0;

  async function lookNow() {
    if (signal?.aborted) return;
    const wait = await look().catch((error) => {
      if (!(error instanceof Problem)) throw error;
      return error.mayPass ? AFTER_A_FAILURE_MS : null;
    });
    clearTimeout(timer);
    if (wait !== null) timer = setTimeout(lookNow, wait);
  }

  document.addEventListener("visibilitychange", () => document.hidden || lookNow(), { signal });
  lookNow();
  return lookNow;
}
