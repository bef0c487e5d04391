// A stream of Server-Sent Events that reconnects by itself, with a fresh ticket each time.

import { localPath, Problem } from "./api.js";
import { setReachable } from "./connection.js";

const WAITS_MS = [250, 500, 1000, 2000, 4000];
// EventSource hides keep-alives, so a dead connection looks the same as a quiet one.
const QUIET_MS = 40_000;

/**
 * `address()` resolves to the stream's URL, `after()` gives the last id seen, and `on` maps each
 * message type to its handler. `onRefused` gets a Problem that no retry would cure. The stream ends
 * when `signal` aborts, or when it closes while `isDrained()`.
 * @template Messages The type of each message's data, by its name.
 * @param {object} stream
 * @param {() => Promise<string>} stream.address
 * @param {() => number} stream.after
 * @param {{ [Name in keyof Messages]: (data: Messages[Name]) => void }} stream.on
 * @param {(error: Problem) => void} stream.onRefused
 * @param {AbortSignal} stream.signal
 * @param {() => boolean} [stream.isDrained]
 */
export function follow({ address, after, on, onRefused, signal, isDrained = () => false }) {
  const ending = new AbortController();
  /** @type {EventSource | null} */
  let source = null;
  let timer = 0;
  let failures = 0;
  let attempt = 0;

  function drop() {
    attempt += 1;
    source?.close();
    clearTimeout(timer);
  }

  /** @param {number} ms */
  function later(ms) {
    clearTimeout(timer);
    timer = setTimeout(connect, ms);
  }

  function lost() {
    if (isDrained()) return end();
    drop();
    setReachable(ending, false);
    // The jitter keeps a restarted service from meeting all its clients at once.
    later(WAITS_MS[Math.min(failures++, WAITS_MS.length - 1)] * (0.75 + Math.random() / 2));
  }

  function heard() {
    failures = 0;
    setReachable(ending, true);
    later(QUIET_MS);
  }

  function end() {
    drop();
    ending.abort();
    setReachable(ending, true);
  }

  async function connect() {
    drop();
    const mine = attempt;
    let url;
    try {
      url = new URL(localPath(await address()), location.href);
    } catch (error) {
      if (mine !== attempt) return;
      if (!(error instanceof Problem) || error.mayPass) return lost();
      end();
      return onRefused(error);
    }
    if (mine !== attempt) return;
    url.searchParams.set("after", String(after()));
    source = new EventSource(url);
    source.onerror = lost;
    later(QUIET_MS);
    for (const [type, handle] of Object.entries(on)) {
      source.addEventListener(type, (message) => {
        heard();
        handle(JSON.parse(message.data));
      });
    }
  }

  if (signal.aborted) return;
  const untilEnded = { signal: ending.signal };
  signal.addEventListener("abort", end, untilEnded);
  window.addEventListener("offline", lost, untilEnded);
  window.addEventListener("online", connect, untilEnded);
  // Phones cut the connections of a page in the background without telling it.
  document.addEventListener("visibilitychange", () => document.hidden || connect(), untilEnded);
  connect();
}
