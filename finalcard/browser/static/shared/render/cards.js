// Card artwork and names. A card is as wide as the CSS variable --card where it stands.

import { el, svg } from "./dom.js";
import { ICON_PATHS } from "./icons.js";
import { COLOURS, colourName } from "./theme.js";

// Each colour has a shape, for those who cannot tell the colours apart. They span -50 to 50.
const SHAPES = {
  violet: "M-6-51Q0-58 6-51L44-6Q49 0 44 6L6 51Q0 58-6 51L-44 6Q-49 0-44-6Z",
  crimson: "M0-30C8-48 48-50 48-14C48 12 22 32 5 46Q0 50-5 46C-22 32-48 12-48-14C-48-50-8-48 0-30Z",
  gold:
    "M-5-50Q0-57 5-50L20-28 46-20Q54-17 49-10L33 11 33 38Q33 47 25 44L0 35-25 44" +
    "Q-33 47-33 38L-33 11-49-10Q-54-17-46-20L-20-28Z",
  ocean: "M-4-55Q0-59 4-55C18-39 40-18 40 7A40 40 0 0 1-40 7C-40-18-18-39-4-55Z",
};
export const SHAPE_NAMES = { violet: "diamond", crimson: "heart", gold: "star", ocean: "drop" };

/** @type {Record<string, string>} */
const SYMBOL_NAMES = { skip: "Skip", reverse: "Reverse", draw2: "Draw Two", draw4: "Draw Four" };
/** @type {Record<string, string>} */
const SYMBOL_TEXT = { draw2: "+2", draw4: "+4" };
const SYMBOL_ORDER = [..."0123456789", "skip", "reverse", "draw2", undefined, "draw4"];

/** @typedef {{ colour: Api.Colour | "wild", symbol?: string }} Parts */

/**
 * "gold-7" gives { colour: "gold", symbol: "7" }; a wild's colour is "wild".
 * @param {Api.Card} card
 */
export function parts(card) {
  const [colour, symbol] = card.split("-");
  return /** @type {Parts} */ ({ colour, symbol });
}

/** @param {Api.Card} card */
export function cardName(card) {
  const { colour, symbol } = parts(card);
  const first = colour === "wild" ? "Wild" : colourName(colour);
  return symbol ? `${first} ${SYMBOL_NAMES[symbol] ?? symbol}` : first;
}

/** @param {Api.Card[]} cards */
export function sortHand(cards) {
  /** @param {Api.Card} card */
  const rank = (card) => {
    const { colour, symbol } = parts(card);
    return [...COLOURS, "wild"].indexOf(colour) * 100 + SYMBOL_ORDER.indexOf(symbol);
  };
  return [...cards].sort((one, other) => rank(one) - rank(other));
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} scale
 * @param {...Dom.Child} children
 */
const at = (x, y, scale, ...children) =>
  svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, children);

/**
 * @param {Api.Colour} colour
 * @param {string} className
 */
const outline = (colour, className) =>
  svg(`path.${className}`, { d: SHAPES[colour], "data-colour": colour });

/**
 * A symbol about 40 units tall, centred on the origin.
 * @param {string} symbol
 */
function glyph(symbol) {
  if (symbol === "skip" || symbol === "reverse") {
    return at(-24, -24, 2, svg("path.card-line", { d: ICON_PATHS[symbol] }));
  }
  const text = SYMBOL_TEXT[symbol] ?? symbol;
  const size = text.length > 1 ? 40 : 54;
  return [
    svg("text", { y: size * 0.35, "font-size": size, "text-anchor": "middle" }, text),
    (text === "6" || text === "9") && svg("rect", { x: -11, y: 23, width: 22, height: 4, rx: 2 }),
  ].filter(Boolean);
}

/**
 * @param {number} reach
 * @param {number} scale
 */
function rosette(reach, scale) {
  /** @type {[number, number][]} */
  const places = [
    [0, -reach],
    [reach, 0],
    [0, reach],
    [-reach, 0],
  ];
  return COLOURS.map((colour, index) => at(...places[index], scale, outline(colour, "card-gem")));
}

/** @param {Parts} parts */
function corner({ colour, symbol }) {
  if (colour === "wild") {
    return symbol ? [at(20, 19, 0.52, glyph(symbol))] : [at(19, 20, 0.36, rosette(19, 0.24))];
  }
  const x = SYMBOL_TEXT[symbol] ? 19 : 17;
  return [at(x, 18, 0.46, glyph(symbol)), at(16, 40, 0.14, outline(colour, "card-pip"))];
}

/** @param {Parts} parts */
function emblem({ colour, symbol }) {
  if (colour !== "wild") {
    return [
      at(50, 77, 1.28, outline(colour, "card-halo")),
      at(50, 77, 0.98, outline(colour, "card-halo")),
      at(50, 77, 0.7, outline(colour, "card-emblem")),
      svg("g.card-value", null, at(50, colour === "crimson" ? 75 : 77, 0.7, glyph(symbol))),
    ];
  }
  return [
    [58, 43].map((r) => svg("circle.card-halo", { cx: 50, cy: 75, r })),
    at(50, 75, 1, symbol ? rosette(28, 0.23) : rosette(21, 0.29)),
    symbol && svg("g.card-index", null, at(50, 75, 0.62, glyph(symbol))),
  ];
}

/** @param {...Dom.Child} children */
const artwork = (...children) =>
  svg("svg", { viewBox: "0 0 100 150", "aria-hidden": true }, children);

/** @param {Api.Card} card */
function drawFace(card) {
  const shown = parts(card);
  return artwork(
    emblem(shown),
    svg("g.card-index", null, corner(shown)),
    svg("g.card-index", { transform: "rotate(180 50 75)" }, corner(shown)),
  );
}

// Too small for corners: one large symbol above the colour's shape.
/** @param {Api.Card} card */
function drawMini(card) {
  const { colour, symbol } = parts(card);
  const wild = colour === "wild";
  return artwork(
    svg(
      "g.card-index",
      null,
      symbol && at(50, 50, 1.55, glyph(symbol)),
      wild && (symbol ? at(50, 112, 0.8, rosette(20, 0.26)) : at(50, 75, 1.2, rosette(21, 0.29))),
      !wild && at(50, 118, 0.38, outline(colour, "card-pip")),
    ),
  );
}

/** @type {Map<string, SVGElement>} */
const drawn = new Map();

/**
 * @param {string} key
 * @param {() => SVGElement} draw
 */
function copyOf(key, draw) {
  if (!drawn.has(key)) drawn.set(key, draw());
  return drawn.get(key).cloneNode(true);
}

/**
 * A face-up card. `mini` is a simpler face, for widths under about 40px.
 * @param {Api.Card} card
 */
export function cardFace(card, { mini = false } = {}) {
  return el(
    mini ? "span.card.card-mini" : "span.card",
    {
      role: "img",
      "aria-label": cardName(card),
      "data-colour": parts(card).colour,
      "data-card": card,
    },
    copyOf(`${card} ${mini}`, () => (mini ? drawMini(card) : drawFace(card))),
  );
}

export function cardBack() {
  const draw = () =>
    artwork(
      svg("rect.card-trim", { x: 8, y: 8, width: 84, height: 134, rx: 7 }),
      svg("path.card-trim", { d: "M50 20L86 75 50 130 14 75Z" }),
      svg("circle.card-seal", { cx: 50, cy: 75, r: 26 }),
      at(50, 75, 0.62, rosette(19, 0.25)),
    );
  return el("span.card.card-back", { "aria-hidden": true }, copyOf("back", draw));
}

/**
 * A colour's shape, the size of the text around it.
 * @param {Api.Colour} colour
 */
export function colourShape(colour) {
  const attributes = { viewBox: "-58 -58 116 116", "aria-hidden": true, "data-colour": colour };
  return svg("svg.shape", attributes, svg("path", { d: SHAPES[colour] }));
}

/**
 * A hand as a wrapping row of small cards.
 * @param {Api.Card[]} cards
 */
export function miniHand(cards) {
  return el(
    "span.mini-hand",
    null,
    sortHand(cards).map((card) => cardFace(card, { mini: true })),
  );
}
