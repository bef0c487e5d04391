// Keeps what is half written in a form for as long as the tab lives, asks before what cannot be
// undone, and follows the progress of a batch.

import "../shared/ui/taps.js";
import { forgetTicks, keepTicks } from "./ticks.js";

const SENT = "desk-sent";
const { staff } = document.querySelector("header").dataset;

/**
 * Only fields that were touched are kept, so a default that the page has changed still shows.
 * @param {HTMLFormElement} form
 */
function keepDraft(form) {
  const key = ["desk-draft", staff, location.pathname, form.dataset.draft];
  const name = key.join(" ");
  /** @type {Record<string, string | boolean>} */
  const draft = JSON.parse(sessionStorage.getItem(name) ?? "{}");
  for (const [field, value] of Object.entries(draft)) {
    const control = /** @type {HTMLInputElement | null} */ (form.elements.namedItem(field));
    if (control && typeof value === "boolean") control.checked = value;
    else if (control) control.value = String(value);
  }
  form.addEventListener("input", (event) => {
    const control = /** @type {HTMLInputElement} */ (event.target);
    draft[control.name] = control.type === "checkbox" ? control.checked : control.value;
    sessionStorage.setItem(name, JSON.stringify(draft));
  });
  const sent = [name, form.dataset.unticks];
  form.addEventListener("submit", () => sessionStorage.setItem(SENT, JSON.stringify(sent)));
}

// A draft goes only once the service has said that it took it.
if (document.querySelector(".messagelist .success")) {
  const [draft, ticks] = JSON.parse(sessionStorage.getItem(SENT) ?? "[]");
  sessionStorage.removeItem(draft);
  forgetTicks(ticks);
}
sessionStorage.removeItem(SENT);
for (const form of document.forms) {
  if (form.dataset.draft) keepDraft(form);
  if (form.dataset.ticks) keepTicks(form);
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

if (document.querySelector("[data-reloads]")) setTimeout(() => location.reload(), 1000);
