// Shows the screen that the address's fragment names, and remembers a seat to come back to.

import { Problem } from "../client/api.js";
import { awaited, beginWait } from "../client/readiness.js";
import { read, write } from "../client/saved.js";
import { el, fill } from "../render/dom.js";
import { icon } from "../render/icons.js";
import { closeDialogs } from "./dialogs.js";
import { button } from "./forms.js";
import { explain } from "./notices.js";

/**
 * @typedef {{ signal: AbortSignal, show: (node: HTMLElement) => void }} Visit
 * @typedef {{ open(visit: Visit): unknown }["open"]} Screen As a method, it may ask for its groups too.
 */

const SPINNER_AFTER_MS = 250;

/** @type {[RegExp, Screen][]} */
let routes = [];
let leaving = new AbortController();
let shownHash = "";

/** @param {string} words */
export function setTitle(words) {
  document.title = words ? `${words} · Final Card` : "Final Card";
}

/**
 * With `replace`, Back skips the screen being left.
 * @param {string} path
 */
export function go(path, { replace = false } = {}) {
  if (location.hash === `#${path}`) showCurrent();
  else if (replace) location.replace(`#${path}`);
  else location.hash = path;
}

export function reload() {
  showCurrent();
}

/**
 * Whether opening the site again, with no fragment, comes back to this screen.
 * @param {boolean} wanted
 */
export const returnHere = (wanted) => returnTo(wanted ? location.hash.slice(1) : null);

/** @param {string | null} path */
export const returnTo = (path) => write("place", path && `#${path}`);

/**
 * @param {string} title
 * @param {string} words
 * @param {boolean} [mayRetry]
 */
function failure(title, words, mayRetry) {
  const home = el("a.btn", { href: "#/" }, "Home");
  const actions = el(".actions", null, mayRetry && button(".btn-gold", reload, "Try again"), home);
  setTitle(title);
  return el(
    ".notice.stack",
    null,
    el(".medal", null, icon("alert")),
    el("h1", null, title),
    el("p.muted", null, words),
    actions,
  );
}

/** With `unasked`, a screen that no longer exists gives way to the home screen. */
async function showCurrent({ unasked = false } = {}) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  shownHash = location.hash;
  const main = document.getElementById("screen");
  const path = location.hash.slice(1).replace(/\/$/, "");
  const spinner = setTimeout(
    () => signal.aborted || fill(main, el(".spinner", { role: "img", "aria-label": "Loading" })),
    SPINNER_AFTER_MS,
  );
  main.inert = true; // the screen being left has stopped listening
  closeDialogs();

  /** @param {HTMLElement} node */
  function show(node) {
    clearTimeout(spinner);
    if (signal.aborted) return;
    main.inert = false;
    returnHere(false);
    fill(main, node);
    window.scrollTo(0, 0);
    // Screen readers start at the new heading, as they would on a new page.
    const heading = main.querySelector("h1");
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  }

  const [pattern, screen] = routes.find(([candidate]) => candidate.test(path)) ?? [];
  const nothingHere = () =>
    failure("Nothing here", "Check the link, or start from the home screen.");
  if (!screen) return show(nothingHere());
  try {
    await awaited(Promise.resolve(screen({ ...pattern.exec(path).groups, signal, show })));
  } catch (error) {
    const mayPass = !(error instanceof Problem) || error.mayPass;
    if (signal.aborted) return;
    const isMissing = error instanceof Problem && error.status === 404;
    if (isMissing && unasked) go("/", { replace: true });
    // The service quotes code only when it is speaking to a programmer.
    else if (isMissing && error.message.includes("`")) show(nothingHere());
    else show(failure("That did not open", explain(error), mayPass));
  }
}

/**
 * `table` lists [pattern, screen]. A screen gets the pattern's named groups, `signal` and `show`.
 * @param {[RegExp, Screen][]} table
 */
export function startRouter(table) {
  routes = table;
  const place = read("place", null);
  const unasked = !location.hash && typeof place === "string" && place.startsWith("#/");
  if (unasked) history.replaceState(null, "", place);
  window.addEventListener("hashchange", reload);
  // The address changes a moment before "hashchange" says so.
  window.addEventListener("popstate", () => {
    if (location.hash !== shownHash)
      window.addEventListener("hashchange", beginWait(), { once: true });
  });
  showCurrent({ unasked });
}
