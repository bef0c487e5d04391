// The frame of every screen but the table, and lists that load a page at a time.

import { localPath, serviceNow } from "../client/api.js";
import { el, fill } from "../render/dom.js";
import { icon } from "../render/icons.js";
import { button } from "./forms.js";
import { explain } from "./notices.js";
import { setTitle } from "./router.js";

const COUNTDOWN_MS = 10_000;

/**
 * @param {string} title
 * @param {Dom.Child} content
 * @param {{ wide?: boolean, back?: string, aside?: Dom.Child }} [options]
 */
export function page(title, content, { wide = false, back = "#/", aside = null } = {}) {
  setTitle(title);
  const backLink = el(
    "a.btn.btn-quiet.btn-icon",
    { href: back, "aria-label": "Back" },
    icon("back"),
  );
  const head = el("header.page-head", null, backLink, el("h1.grow", null, title), aside);
  return el(wide ? ".page.page-wide" : ".page", null, head, content);
}

/**
 * @param {string | null} title
 * @param {...Dom.Child} content
 */
export const panel = (title, ...content) =>
  el("section.panel.stack", null, title && el("h2", null, title), content);

/**
 * `first` is a list's first page, `load(path)` fetches another, and `row(entry)` gives an <li>.
 * @template Entry
 * @param {Api.Page<Entry> | null} first
 * @param {(path: string) => Promise<unknown>} load
 * @param {(entry: Entry) => HTMLElement} row
 * @param {string} [whenEmpty]
 */
export function pagedRows(first, load, row, whenEmpty) {
  if (!first?.results.length) return el("p.empty", null, whenEmpty);
  let { next } = first;
  const rows = el("ol.rows", null, first.results.map(row));
  const more = button("", showMore, "Show more");
  more.hidden = !next;

  async function showMore() {
    const following = /** @type {Api.Page<Entry>} */ (await load(localPath(next)));
    rows.append(...following.results.map(row));
    next = following.next;
    more.hidden = !next;
  }
  return el(".stack", null, rows, more);
}

/** @param {string} stamp */
export const whenWas = (stamp) =>
  new Date(stamp).toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });

/** @param {string} stamp */
function timeUntil(stamp) {
  const minutes = Math.max(1, Math.ceil((Date.parse(stamp) - serviceNow()) / 60_000));
  const words =
    minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return words.replaceAll(" ", "\u00a0");
}

/**
 * `timeUntil`, which stays true for as long as it is on the page.
 * @param {string} stamp
 */
export function countdown(stamp) {
  const node = el("span", null, timeUntil(stamp));
  const ticking = setInterval(
    () => (node.isConnected ? fill(node, timeUntil(stamp)) : clearInterval(ticking)),
    COUNTDOWN_MS,
  );
  return node;
}

/**
 * Content that `build(query)` makes again when a filter changes. An overtaken answer is dropped.
 * @template Query
 * @param {Query} query
 * @param {(query: Query) => Promise<Dom.Child>} build
 */
export async function filtered(query, build) {
  const root = el(".stack", null, await build(query));
  /** @param {Partial<Query>} changes */
  async function change(changes) {
    const asked = (query = { ...query, ...changes });
    const content = await build(asked).catch((error) =>
      el("p.error", { role: "alert" }, explain(error)),
    );
    if (asked === query) fill(root, content);
  }
  return { root, change };
}
