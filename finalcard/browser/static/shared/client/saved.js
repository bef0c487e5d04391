// What this browser remembers. If storage is blocked or full, it is kept until the page closes.

const PREFIX = "finalcard.";

/** @type {Map<string, string | null>} */
const unsaved = new Map();

/** @param {string} name */
export function readText(name) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * Null forgets it.
 * @param {string} name
 * @param {string | null} text
 */
export function writeText(name, text) {
  try {
    if (text === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, text);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, text);
  }
}

/**
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @returns {T}
 */
export function read(name, fallback) {
  try {
    return JSON.parse(readText(name)) ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export const write = (name, value) =>
  writeText(name, value === null ? null : JSON.stringify(value));

/** To keep `a` is to keep `a.b` too. @param {string[]} kept */
export function forgetAllBut(kept) {
  const names = [...unsaved.keys()];
  try {
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    names.push(...stored.map((key) => key.slice(PREFIX.length)));
  } catch {
    // Storage is blocked, so it holds nothing.
  }
  for (const name of names) if (!kept.includes(name.split(".")[0])) writeText(name, null);
}

/**
 * @param {string} name
 * @param {() => void} onChange
 * @param {AbortSignal} [signal]
 */
export function watchOtherTabs(name, onChange, signal) {
  /** @param {StorageEvent} event */
  const listener = ({ key }) => (key === null || key === PREFIX + name) && onChange();
  window.addEventListener("storage", listener, { signal });
}
