// Buttons, forms and inputs. Whatever sends a request ignores a second press until it is answered.

import { el } from "../render/dom.js";
import { icon } from "../render/icons.js";
import { complain, explain, toast } from "./notices.js";

/**
 * @import { IconName } from "../render/icons.js"
 * @param {HTMLElement} node
 * @param {() => unknown} work
 * @param {(error: unknown) => void} onError
 */

async function once(node, work, onError) {
  if (node.ariaBusy === "true") return;
  node.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    onError(error);
  } finally {
    node.ariaBusy = null;
  }
}

/**
 * button(".btn-gold", work, "Play")
 * @param {string} classes
 * @param {() => unknown} work
 * @param {...Dom.Child} content
 */
export function button(classes, work, ...content) {
  const node = el(`button.btn${classes}`, { type: "button" }, content);
  node.addEventListener("click", () => once(node, work, complain));
  return node;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} work
 */
export function iconButton(name, label, work) {
  const node = button(".btn-quiet.btn-icon", work, icon(name));
  node.ariaLabel = node.title = label;
  return node;
}

/**
 * A text to be copied, with its button. `what` begins a sentence, such as "Invite link".
 * @param {string} what
 * @param {string} value
 * @param {IconName} picture
 */
export function copyable(what, value, picture) {
  const [lines, attributes] = [value.split("\n").length, { readonly: true, "aria-label": what }];
  const box =
    lines > 1
      ? el("textarea", { ...attributes, rows: lines + 1 }, value)
      : el("input", { ...attributes, value });
  box.addEventListener("focus", () => box.select());
  async function copy() {
    box.select();
    box.setSelectionRange(0, value.length); // `select` alone does nothing on iOS
    // The clipboard API is missing on plain HTTP, and refused inside some apps.
    const copied = await (navigator.clipboard?.writeText(value).then(
      () => true,
      () => document.execCommand("copy"),
    ) ?? document.execCommand("copy"));
    if (copied) toast(`${what} copied.`);
    else toast("It is selected: copy it from there.", "alert");
  }
  return el(".inline-form", null, box, button("", copy, icon(picture), "Copy"));
}

/**
 * `work` gets the named inputs' values. A failure is shown above the last child, and nothing typed is lost.
 * @param {(values: Record<string, string>) => unknown} work
 * @param {...Dom.Child} children
 */
export function form(work, ...children) {
  const error = el("p.error", { role: "alert" });
  const node = el("form.stack", null, children.slice(0, -1), error, children.at(-1));
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    error.textContent = "";
    const values = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(node)));
    once(
      node,
      () => work(values),
      (failure) => (error.textContent = explain(failure)),
    );
  });
  return node;
}

/**
 * @param {string} label
 * @param {Dom.Attributes<HTMLInputElement>} attributes
 */
export const field = (label, attributes) =>
  el("label.field", null, el("span", null, label), el("input", attributes));

/**
 * @param {string} [value]
 * @param {Dom.Attributes<HTMLInputElement>} [attributes]
 */
export const nameField = (value = "", attributes = {}) =>
  field("Your name", {
    name: "name",
    value,
    maxlength: 40,
    autocomplete: "nickname",
    ...attributes,
  });

/**
 * @param {string} label
 * @param {string | null} hint
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 */
export function toggle(label, hint, checked, onChange) {
  /** @param {{ target: HTMLInputElement }} event */
  const onchange = ({ target }) => onChange(target.checked);
  return el(
    "label.switch",
    null,
    el("span", null, label, hint && el("small", null, hint)),
    el("input", { type: "checkbox", role: "switch", "data-key": label, checked, onchange }),
  );
}

/**
 * One choice from a few. `choices` is a list of [value, words].
 * @template T
 * @param {string} label
 * @param {(readonly [T, Dom.Child])[]} choices
 * @param {T} chosen
 * @param {(value: T) => void} onChange
 */
export function segments(label, choices, chosen, onChange) {
  /** @param {readonly [T, Dom.Child]} choice */
  const choice = ([value, words]) =>
    el(
      "label",
      null,
      el("input", {
        type: "radio",
        name: label,
        "data-key": `${label} ${value}`,
        checked: value === chosen,
        onchange: () => onChange(value),
      }),
      el("span", null, words),
    );
  return el(
    "fieldset",
    null,
    el("legend", null, label),
    el(".segments", null, choices.map(choice)),
  );
}

/**
 * Runs `redraw`, then puts the focus back on the control with the same data-key.
 * @param {HTMLElement} root
 * @param {() => void} redraw
 */
export function keepingFocus(root, redraw) {
  const key = root.contains(document.activeElement) && document.activeElement.dataset.key;
  redraw();
  if (key) root.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}
