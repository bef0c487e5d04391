// Which of this browser's tabs may keep streams open: the one that was used last.
//
// Over HTTP/1 a browser has six connections for all its tabs, and a stream takes one for as long
// as it lasts. Web Locks need HTTPS, and many phones have no shared workers, so the tabs just talk.

const channel = new BroadcastChannel("finalcard.streams");
const RELEASED = -1; // earlier than any use

/** @type {Set<() => void>} */
const streams = new Set();
let usedAt = Math.random(); // the fraction parts tabs that have never been used
let holds = false;

export const holdsStreams = () => holds;

/** @param {boolean} now */
function hold(now) {
  const changed = now !== holds;
  holds = now;
  if (holds) channel.postMessage(usedAt);
  if (changed) for (const onChange of streams) onChange();
}

function noteUse() {
  if (document.hidden) return;
  usedAt = Date.now() + Math.random();
  if (streams.size) hold(true);
}

function release() {
  if (holds) channel.postMessage(RELEASED);
  holds = false;
}

/**
 * Counts a stream until `signal` aborts. `onChange` is called whenever `holdsStreams` changes.
 * @param {() => void} onChange
 * @param {AbortSignal} signal
 */
export function shareConnections(onChange, signal) {
  if (!streams.size) hold(true); // a tab that was used later answers, and takes them back
  streams.add(onChange);
  signal.addEventListener("abort", () => {
    streams.delete(onChange);
    if (!streams.size) release();
  });
}

channel.addEventListener("message", ({ data: theirs }) => {
  if (!streams.size) return;
  // Every tab lays claim at once, so none connects until its next look, when one claim is left.
  if (theirs === RELEASED) holds = true;
  if (holds) hold(theirs < usedAt);
});
for (const use of ["focus", "pointerdown", "keydown", "visibilitychange", "pageshow"]) {
  window.addEventListener(use, noteUse);
}
window.addEventListener("pagehide", release);
document.addEventListener("freeze", release);
noteUse();
