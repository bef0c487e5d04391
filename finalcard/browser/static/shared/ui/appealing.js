// Appealing against a ban, a mute, a reset name or a void.

import { request } from "../client/api.js";
import { el } from "../render/dom.js";
import { openDialog } from "./dialogs.js";
import { button, form } from "./forms.js";
import { toast } from "./notices.js";

const LONGEST_REASON = 2000;

/** @type {Record<string, string>} */
export const APPEALABLE = {
  banned: "your ban",
  muted: "your mute",
  name_reset: "the reset of your name",
  voided: "the void of a match",
};

/**
 * @param {Omit<Api.NewAppeal, "reason">} about
 * @param {string} [look] the button's classes
 * @param {() => void} [onSent] by default, the button gives way to a note
 */
export function appealButton(about, look = ".btn-small", onSent) {
  /** @param {Record<string, string>} typed */
  async function send({ reason }) {
    await request("POST", "/me/appeals", { ...about, reason });
    dialog.close();
    toast("Your appeal is with the admins.");
    if (onSent) onSent();
    else node.replaceWith(el("span.chip.chip-gold", null, "Appealed"));
  }
  /** @type {ReturnType<typeof openDialog>} */
  let dialog;
  function offer() {
    const reason = { name: "reason", rows: 4, maxlength: LONGEST_REASON, dir: "auto" };
    dialog = openDialog(
      `Appeal against ${APPEALABLE[about.against]}`,
      form(
        send,
        el("p.muted", null, "An admin will look at it again. Only admins read what you write."),
        el(
          "label.field",
          null,
          el("span", null, "Why was it wrong?"),
          el("textarea", { ...reason, required: true, autofocus: true }),
        ),
        el("button.btn.btn-gold", null, "Send the appeal"),
      ),
    );
  }
  const node = button(look, offer, "Appeal");
  return node;
}
