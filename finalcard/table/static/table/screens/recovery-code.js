// Making a recovery code, and showing it for the one time that it can be seen.

import { request } from "../../shared/client/api.js";
import { saveFile } from "../../shared/client/downloads.js";
import { mine } from "../../shared/client/player.js";
import { el } from "../../shared/render/dom.js";
import { confirmed, openDialog } from "../../shared/ui/dialogs.js";
import { button, copyable } from "../../shared/ui/forms.js";
import { panel, whenWas } from "../../shared/ui/page.js";
import { reload } from "../../shared/ui/router.js";
import { accountButton, note } from "./account-forms.js";

const KEEP_IT =
  "It is not shown again. Keep it away from this device, and to yourself: whoever has it can sign in as you.";

/** When the player's code was made, or null if they have none. */
export const codeMadeAt = async () => (await mine("/me/recovery-code"))?.created_at ?? null;

export const makeCode = async () => (await request("POST", "/me/recovery-code")).recovery_code;

/**
 * Resolves once the dialog has closed.
 * @param {string} code
 * @param {string} why
 */
export function showCode(code, why) {
  const text = `Final Card recovery code\n\n${code}\n\nUse it at ${location.origin}/#/recover\n`;
  const box = copyable("Recovery code", code, "lock");
  box.classList.add("recovery-code");
  const dialog = openDialog("Save your recovery code", [
    el("p", null, why),
    box,
    note(KEEP_IT),
    el(
      ".actions",
      null,
      button("", () => saveFile("finalcard-recovery-code.txt", [text]), "Save as a file"),
      button(".btn-gold", () => dialog.close(), "I have saved it"),
    ),
  ]);
  return dialog.closed;
}

/** @param {boolean} isAccount */
export const whatItIsFor = (isAccount) =>
  isAccount
    ? "If you forget your password, a recovery code signs you in and sets a new one."
    : "A recovery code brings your record to a new phone, or back after this browser is cleared.";

/**
 * @param {Api.Profile} me
 * @param {string | null} madeAt
 */
export function recoveryPanel(me, madeAt) {
  const purpose = whatItIsFor(Boolean(me.username));
  async function make() {
    const warning = "The code that you have now will stop working.";
    if ((await codeMadeAt()) && !(await confirmed("Replace your code?", warning, "Replace it")))
      return;
    await showCode(await makeCode(), purpose);
    if (root.isConnected) reload();
  }
  const root = panel(
    "Recovery code",
    note(purpose),
    el("p", null, madeAt ? `Yours was made on ${whenWas(madeAt)}.` : "You do not have one."),
    accountButton(madeAt ? "" : ".btn-gold", make, madeAt ? "Make a new code" : "Make a code"),
  );
  return root;
}

/**
 * Runs `work`, which signs other devices out, and replaces a code that goes with them.
 * @param {() => Promise<unknown>} work
 */
export async function keepingACode(work) {
  const had = await codeMadeAt();
  await work();
  if (!had) return;
  // The work is done either way, and the screen will say if there is no code.
  const code = await codeMadeAt()
    .then((has) => (has ? null : makeCode()))
    .catch(() => "");
  const why =
    "Your last code was made on another device, so it no longer works. Here is a new one.";
  if (code) await showCode(code, why);
}
