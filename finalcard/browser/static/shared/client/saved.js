// What this browser remembers. If storage is blocked or full, it is kept until the page closes.

/** @type {Map<string, string | null>} */
const unsaved = new Map();

/** @param {string} name */
export function readText(name) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return localStorage.getItem(`finalcard.${name}`);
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
    if (text === null) localStorage.removeItem(`finalcard.${name}`);
    else localStorage.setItem(`finalcard.${name}`, text);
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
