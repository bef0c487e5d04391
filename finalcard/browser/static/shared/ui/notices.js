// Short messages that come and go, and how a failure is put into words.

import { Problem } from "../client/api.js";
import { el, fill } from "../render/dom.js";
import { icon } from "../render/icons.js";
import { inTheme } from "../render/theme.js";

/** @import { IconName } from "../render/icons.js" */

const READING_MS_PER_LETTER = 55;
let fading = 0;

/**
 * @param {string} text
 * @param {IconName} [kind]
 */
export function toast(text, kind = "check") {
  const region = document.getElementById("toast");
  fill(region, el(`p.toast.toast-${kind}`, null, icon(kind), el("span", null, text)));
  clearTimeout(fading);
  fading = setTimeout(() => fill(region), 2200 + text.length * READING_MS_PER_LETTER);
}

export const clearToast = () => fill(document.getElementById("toast"));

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
