// The card theme, which renames and repaints the four colours. Importing this applies the saved one.

const KEY = "finalcard.theme";

/** @type {Api.Colour[]} */
export const COLOURS = ["violet", "crimson", "gold", "ocean"];

/** @type {Record<string, Record<string, string>>} */
const NAMES = {
  jewel: { violet: "Violet", crimson: "Crimson", gold: "Gold", ocean: "Ocean" },
  classic: { violet: "Green", crimson: "Red", gold: "Yellow", ocean: "Blue" },
};

export const theme = () => document.documentElement.dataset.cards;

/** @param {string} name */
export function setTheme(name) {
  document.documentElement.dataset.cards = name;
  try {
    localStorage.setItem(KEY, name);
  } catch {
    // Storage is blocked, so the choice lasts until the page closes.
  }
}

/** @param {string} colour */
export const colourName = (colour) => NAMES[theme()][colour] ?? colour;

/**
 * A sentence from the service, with its colours named as the theme names them. A player's name
 * that has a colour in it comes isolated, and is left alone.
 * @param {string} text
 */
export function inTheme(text) {
  if (theme() === "jewel") return text;
  return text.replace(/\u2068.*?\u2069|\b(violet|crimson|gold|ocean)\b/gi, (all, colour) =>
    colour ? colourName(colour.toLowerCase()) : all,
  );
}

function saved() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

document.documentElement.dataset.cards = saved() === "classic" ? "classic" : "jewel";
