// Short messages that come and go, and how a failure is put into words.

import { Problem } from "../client/api.js";
import { el, fill } from "../render/dom.js";
import { icon } from "../render/icons.js";
import { inTheme } from "../render/theme.js";
import "./taps.js"; // here, because every page has notices

/** @import { IconName } from "../render/icons.js" */

const READING_MS_PER_LETTER = 55;
const notices = document.getElementById("notices");
const region = document.getElementById("toast");
let fading = 0;

// A modal dialog covers all else, and hides it from screen readers, so the notices go inside it.
// As a popover they are drawn above it, and are not clipped to it.
function stayOnTop() {
  const home = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (notices.parentNode === home) return;
  home.append(notices);
  notices.popover = home === document.body ? null : "manual";
  if (home !== document.body) notices.showPopover?.();
}
new MutationObserver(stayOnTop).observe(document.body, { childList: true });

/**
 * Keeps `node` among the notices, until `signal` aborts.
 * @param {HTMLElement} node
 * @param {AbortSignal} [signal]
 */
export function pin(node, signal) {
  region.before(node);
  signal?.addEventListener("abort", () => node.remove());
}

/**
 * @param {string} text
 * @param {IconName} [kind]
 */
export function toast(text, kind = "check") {
  fill(region, el(`p.toast.toast-${kind}`, null, icon(kind), el("span", null, text)));
  clearTimeout(fading);
  fading = setTimeout(() => fill(region), 2200 + text.length * READING_MS_PER_LETTER);
}

export const clearToast = () => fill(region);

/**
 * Anything but a Problem is a fault in this page, so it also goes to the console.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof Problem)) {
    reportError(error);
    return "Something went wrong in this page. Reload it and try again.";
  }
  return error.errors ? Object.values(error.errors).flat().join(" ") : error.message;
}

/** @param {unknown} error */
export const complain = (error) => toast(explain(error), "alert");

/**
 * A rule's refusal names colours, which the theme may have renamed.
 * @param {unknown} error
 */
export const complainOfMove = (error) => toast(inTheme(explain(error)), "alert");
