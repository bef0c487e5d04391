// Shows that the connection is lost for as long as any request or stream is trying to mend it.

const banner = document.getElementById("connection");
const troubled = new Set();

/**
 * @param {object} source
 * @param {boolean} reachable
 */
export function setReachable(source, reachable) {
  if (reachable) troubled.delete(source);
  else troubled.add(source);
  const words = troubled.size ? "Connection lost. Reconnecting…" : "";
  if (banner.textContent !== words) banner.textContent = words;
}
