// Notices that the service has been restored from a backup under an open screen, and opens it again.
// What the screen holds may then never have happened, and its numbers will be used again.

import { toast } from "./notices.js";
import { reload } from "./router.js";

/** @typedef {{ seq: number, at: string }} Stamped */

export class RestoreWatch {
  #signal;
  #version = 0;
  /** @type {Stamped | undefined} */
  #overlap;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
  }

  /**
   * For each new connection. It will repeat the last event, and must come to `version` or later.
   * @param {number} version
   * @param {Stamped} [last]
   * @returns {number | undefined} The `seq` to go on after.
   */
  resume(version, last) {
    this.#version = version;
    this.#overlap = last;
    return last && last.seq - 1;
  }

  /** @param {Stamped} event */
  isNew({ seq, at }) {
    const isRepeat = seq === this.#overlap?.seq;
    return this.#holds(!isRepeat || at === this.#overlap.at) && !isRepeat;
  }

  /**
   * @param {{ version: number }} view
   * @param {number} [held] The version that was known before the view was asked for.
   */
  isCurrent({ version }, held = this.#version) {
    return this.#holds(version >= held);
  }

  /** @param {boolean} agrees */
  #holds(agrees) {
    if (!agrees && !this.#signal.aborted) {
      reload();
      toast(
        "The service was restored from a backup, so whatever came after it is undone.",
        "alert",
      );
    }
    return !this.#signal.aborted;
  }
}
