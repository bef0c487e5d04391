// Modal dialogs. Each is removed from the page when it closes.

import { el } from "../render/dom.js";
import { icon } from "../render/icons.js";

let opened = 0;

/** Returns the open <dialog>, whose `closed` promise resolves when it closes. */
export function openDialog(title, content, { kind = "plain", above = null } = {}) {
  const id = `dialog-title-${(opened += 1)}`;
  const close = { type: "button", "aria-label": "Close", onclick: () => dialog.close() };
  const dialog = el(
    `dialog.dialog-${kind}`,
    { "aria-labelledby": id },
    el(".stack", null, above, el("h2.dialog-title", { id }, title), content),
    el("button.btn.btn-quiet.btn-icon.dialog-close", close, icon("close")),
  );
  dialog.closed = new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.closed.then(() => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

/** Resolves to whether the person went ahead. */
export async function confirmed(title, words, action) {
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
