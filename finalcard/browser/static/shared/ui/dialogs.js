// Modal dialogs. Each is removed from the page when it closes.

import { awaited } from "../client/readiness.js";
import { el } from "../render/dom.js";
import { icon } from "../render/icons.js";

let opened = 0;

/**
 * Returns the open <dialog>, whose `closed` promise resolves when it closes.
 * @param {string} title
 * @param {Dom.Child} content
 * @param {{ kind?: string, above?: Dom.Child }} [options]
 */
export function openDialog(title, content, { kind = "plain", above = null } = {}) {
  const id = `dialog-title-${(opened += 1)}`;
  /** @type {Dom.Attributes} */
  const close = { type: "button", "aria-label": "Close", onclick: () => dialog.close() };
  const dialog = el(
    `dialog.dialog-${kind}`,
    { "aria-labelledby": id },
    el(".stack", null, above, el("h2.dialog-title", { id }, title), content),
    el("button.btn.btn-quiet.btn-icon.dialog-close", close, icon("close")),
  );
  /** @type {Promise<Event>} */
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve));
  closed.then(() => dialog.remove());
  // What a button chose is acted on only at "close", which comes a frame later.
  dialog.addEventListener("click", () => dialog.open || awaited(closed));
  document.body.append(dialog);
  dialog.showModal();
  return Object.assign(dialog, { closed });
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * Resolves to whether the person went ahead.
 * @param {string} title
 * @param {string} words
 * @param {string} action
 */
export async function confirmed(title, words, action) {
  /** @param {string} value */
  const answer = (value) => ({ type: "button", onclick: () => dialog.close(value) });
  const dialog = openDialog(title, [
    el("p.muted", null, words),
    el(
      ".actions",
      null,
      el("button.btn", answer("no"), "Cancel"),
      el("button.btn.btn-danger", answer("yes"), action),
    ),
  ]);
  await dialog.closed;
  return dialog.returnValue === "yes";
}
