// A stream of Server-Sent Events that reconnects by itself. In a tab that may not keep it open, it
// connects for long enough to catch up, every second or so.

import { localPath, Problem } from "./api.js";
import { setReachable } from "./connection.js";
import { beginWait } from "./readiness.js";
import { holdsStreams, shareConnections } from "./tabs.js";

const WAITS_MS = [250, 500, 1000, 2000, 4000];
// EventSource hides keep-alives, so a dead connection looks the same as a quiet one.
const QUIET_MS = 40_000;
const LOOK_EVERY_MS = { visible: 1000, hidden: 2000 };

/**
 * `address()` resolves to the stream's URL, `after()` gives the last id seen, and `on` maps each
 * message type to its handler. `onRefused` gets a Problem that no retry would cure. The stream ends
 * when `signal` aborts, or when it closes while `isDrained()`.
 * @template Messages The type of each message's data, by its name.
 * @param {object} stream
 * @param {() => Promise<string>} stream.address
 * @param {() => number} stream.after
 * @param {{ [Name in keyof Messages]: (data: Messages[Name]) => void }} stream.on
 * @param {string} stream.caughtUpAt The message that follows each batch.
 * @param {(error: Problem) => void} stream.onRefused
 * @param {AbortSignal} stream.signal
 * @param {() => boolean} [stream.isDrained]
 */
export function follow({
  address,
  after,
  on,
  caughtUpAt,
  onRefused,
  signal,
  isDrained = () => false,
}) {
  if (signal.aborted) return;
  const ending = new AbortController();
  /** @type {EventSource | null} */
  let source = null;
  /** @type {URL | null} */
  let url = null;
  let timer = 0;
  let failures = 0;
  let attempt = 0;
  let endWait = beginWait();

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
    endWait();
    endWait = beginWait();
    url = null; // asking for another is how a refusal is found out
    setReachable(ending, failures === 0);
    // The jitter keeps a restarted service from meeting all its clients at once.
    later(WAITS_MS[Math.min(failures++, WAITS_MS.length - 1)] * (0.75 + Math.random() / 2));
  }

  function heard() {
    failures = 0;
    setReachable(ending, true);
    later(QUIET_MS);
  }

  function rest() {
    if (isDrained()) return end();
    drop();
    later(LOOK_EVERY_MS[document.visibilityState]);
  }

  function end() {
    drop();
    ending.abort();
    endWait();
    setReachable(ending, true);
  }

  async function connect() {
    drop();
    const mine = attempt;
    try {
      url ??= new URL(localPath(await address()), location.href);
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
        if (type !== caughtUpAt || mine !== attempt) return;
        endWait();
        if (!holdsStreams()) rest();
      });
    }
  }

  const untilEnded = { signal: ending.signal };
  signal.addEventListener("abort", end, untilEnded);
  window.addEventListener("offline", lost, untilEnded);
  window.addEventListener("online", connect, untilEnded);
  // Phones cut the connections of a page in the background without telling it.
  document.addEventListener("visibilitychange", () => document.hidden || connect(), untilEnded);
  // A page that is frozen, or kept for the Back button, cannot hear that another needs the room.
  document.addEventListener("freeze", drop, untilEnded);
  document.addEventListener("resume", connect, untilEnded);
  shareConnections(connect, ending.signal);
  connect();
}
