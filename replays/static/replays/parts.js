// Small pieces that the viewer and the comparison share: icons, words and whole-page messages.

import { Problem } from "../shared/client/api.js";
import { cardFace } from "../shared/render/cards.js";
import { el, fill, svg } from "../shared/render/dom.js";
import { ICON_PATHS } from "../shared/render/icons.js";
import { avatar } from "../shared/render/seats.js";
import { explain } from "../shared/ui/notices.js";

const PATHS = {
  ...ICON_PATHS,
  pause: "M8.5 5v14M15.5 5v14",
  roundBack: "M6 5v14M19 5.5L10 12l9 6.5z",
  roundOn: "M18 5v14M5 5.5l9 6.5-9 6.5z",
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  code: "M9 4H8a2 2 0 0 0-2 2v3.5L4 12l2 2.5V18a2 2 0 0 0 2 2h1M15 4h1a2 2 0 0 1 2 2v3.5l2 2.5-2 2.5V18a2 2 0 0 1-2 2h-1",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  file: "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM14 3v5h5M12 17v-5M9.5 14.5L12 12l2.5 2.5",
  fork: "M7 21V3M7 16c0-6 10-3 10-10M13.5 8L17 4.5 20.5 8",
  shield: "M12 3l8 3v6c0 4.5-3.3 7.7-8 9-4.7-1.3-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5",
  eye: "M2.5 12C5 7.5 8 5.5 12 5.5s7 2 9.5 6.5c-2.5 4.5-5.5 6.5-9.5 6.5S5 16.5 2.5 12zM9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
};

/**
 * @typedef {keyof typeof PATHS} Glyph
 * @param {Glyph} name
 */

export const glyph = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));

/**
 * @param {Glyph} name
 * @param {string} label
 * @param {() => void} onclick
 */
export const glyphButton = (name, label, onclick, classes = ".btn-quiet") =>
  el(
    `button.btn.btn-icon${classes}`,
    { type: "button", "aria-label": label, title: label, onclick },
    glyph(name),
  );

/** @param {number} number */
export const counted = (number) => number.toLocaleString("en-GB");

/** @param {string} date */
export const dayName = (date) =>
  new Date(date).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });

/**
 * The seat that a match is about: the reader's own, or else its first person's.
 * @param {Api.View} match
 */
export const mainSeat = ({ my_seats: held, seats }) =>
  held[0] ??
  Math.max(
    0,
    seats.findIndex(({ kind }) => kind === "human"),
  );

/**
 * The hue of a seat's avatar, so that its line in a chart matches it.
 * @param {number} seat
 */
export const seatHue = (seat) => avatar({ kind: "human" }, seat).style.getPropertyValue("--hue");

/**
 * A small picture to go beside words that already say what it shows.
 * @param {Api.Card | null | undefined} card
 * @param {Glyph} [otherwise]
 */
export const token = (card, otherwise) =>
  el(
    "span.token",
    { "aria-hidden": true },
    card ? cardFace(card, { mini: true }) : otherwise && glyph(otherwise),
  );

/**
 * @param {string} id
 * @param {Record<string, string | number>} [query]
 */
export function replayPath(id, query = {}) {
  const pairs = Object.entries(query).map(([name, value]) => [name, String(value)]);
  return `/replays/${id}?${new URLSearchParams(pairs)}`.replace(/\?$/, "");
}

/**
 * @param {string} title
 * @param {Dom.Child} content
 */
export function show(title, content) {
  document.title = `${title} · Final Card`;
  fill(document.getElementById("screen"), content);
}

/**
 * @param {Glyph} picture
 * @param {string} title
 * @param {...Dom.Child} content
 */
export function showNotice(picture, title, ...content) {
  const medal = el("span.medal", null, glyph(picture));
  show(title, el(".notice.stack", null, medal, el("h1", null, title), content));
}

/**
 * Returns a function that takes how many of the `total` events have arrived.
 * @param {number} total
 */
export function showLoading(total) {
  const bar = el("progress", { max: total, value: 0, "aria-label": "Events loaded" });
  showNotice("cards", "Loading the replay", bar);
  return (/** @type {number} */ done) => (bar.value = done);
}

/** Whether the page before this one, in this tab, is ours. */
const cameFromHere = () =>
  /** @type {{ navigation?: { canGoBack: boolean } }} */ (window).navigation?.canGoBack ??
  (history.length > 1 && document.referrer.startsWith(`${location.origin}/`));

/**
 * It returns to where the reader came from, or else goes to `href`.
 * @param {string} href
 */
export function backLink(href) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || !cameFromHere()) return;
    event.preventDefault();
    history.back();
  }
  return el("a.btn.btn-quiet.btn-icon", { href, "aria-label": "Back", onclick }, glyph("back"));
}

export const homeLink = () => el("a.btn", { href: "/" }, "Back to the table");

/** @param {unknown} error */
export function showFailure(error) {
  if (error instanceof Problem && error.code === "sealed") {
    const why =
      "Everyone plays the same deal today, so nobody else’s Daily Match can be watched until midnight UTC.";
    const daily = el("a.btn.btn-gold", { href: "/#/daily" }, "Go to the Daily Match");
    return showNotice("lock", "Sealed until the day ends", el("p.muted", null, why), daily);
  }
  if (error instanceof Problem && error.status === 404) {
    const advice = el(
      "p.muted",
      null,
      "Check that the link is whole. If you have the match as a file, you can open that.",
    );
    return showNotice(
      "help",
      "There is no such match",
      advice,
      el("a.btn", { href: "/replays/" }, "Open an exported file"),
      homeLink(),
    );
  }
  const again = el(
    "button.btn.btn-gold",
    { type: "button", onclick: () => location.reload() },
    "Try again",
  );
  showNotice(
    "alert",
    "The replay could not be loaded",
    el("p.muted", null, explain(error)),
    again,
    homeLink(),
  );
}
