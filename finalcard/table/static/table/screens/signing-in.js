// Signing in, with a password or a recovery code, without losing the guest who was playing here.

import * as account from "../../shared/client/account.js";
import { isBan, request } from "../../shared/client/api.js";
import { refreshPlaces } from "../../shared/client/places.js";
import { mine } from "../../shared/client/player.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { el } from "../../shared/render/dom.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { field } from "../../shared/ui/forms.js";
import { toast } from "../../shared/ui/notices.js";
import { page, panel } from "../../shared/ui/page.js";
import { go, reload } from "../../shared/ui/router.js";
import { accountForm, note, password, username } from "./account-forms.js";
import { codeMadeAt, makeCode, showCode } from "./recovery-code.js";
import { adoptPreferences } from "./starting.js";

/** @import { Visit } from "../../shared/ui/router.js" */

const SPENT = "The code that you typed is now used up. This one takes its place.";

/** @param {string} words */
export function goHome(words) {
  refreshPlaces(); // the rooms were those of whoever played here before
  toast(words);
  go("/");
}

/**
 * Whether a sign-in may replace `me` on this device. A guest who has played gets a way back first.
 * @param {Api.Profile | null} me
 */
export function leaveTaking(me) {
  let isAgreed = !me || Boolean(me.username);
  return async () => {
    if (isAgreed || !(await mine("/me/matches?limit=1"))?.results.length) return true;
    const hasCode = Boolean(await codeMadeAt());
    const words =
      `Your matches as ${me.name} stay with that guest, and only its recovery code brings them back. ` +
      (hasCode ? "Make sure that you have saved it." : "You will get one next.");
    if (!(await confirmed("Leave this guest?", words, "Sign in anyway"))) return false;
    if (!hasCode) await showCode(await makeCode(), `This code is the way back to ${me.name}.`);
    isAgreed = true;
    return true;
  };
}

/** @param {string} name */
async function welcomeBack(name) {
  try {
    adoptPreferences((await request("GET", "/me", undefined, { retry: false })).preferences);
  } catch (error) {
    // They are signed in by now, whether or not their last choices can be fetched.
    if (isBan(error)) return; // its screen is opening
  }
  goHome(`Welcome back, ${name}.`);
}

/** @param {Api.Profile | null} guest */
export function signInPanel(guest) {
  const mayLeave = leaveTaking(guest);
  /** @param {Record<string, string>} typed */
  async function signIn({ username: name, password: secret }) {
    if (!(await mayLeave())) return;
    await welcomeBack(await account.signIn({ username: name, password: secret }));
  }
  return panel(
    "Sign in",
    note(
      guest
        ? "Matches played here as a guest do not move to an account you already have."
        : "Carry on with an account you already have.",
    ),
    accountForm(
      signIn,
      username(),
      password("Password", "password", "current-password"),
      el("button.btn", null, "Sign in"),
    ),
    el("a.small.centred", { href: "#/recover" }, "Forgot your password? Use a recovery code"),
  );
}

/** @param {Visit} visit */
export async function recoverScreen({ show, signal }) {
  watchOtherTabs("token", reload, signal);
  const mayLeave = leaveTaking(await mine("/me"));
  /** @param {Record<string, string>} typed */
  async function recover({ recovery_code: code, new_password: secret }) {
    if (!(await mayLeave())) return;
    const entered = await account.recover(code, secret || null);
    await showCode(entered.recovery_code, secret ? `Your password is changed. ${SPENT}` : SPENT);
    await welcomeBack(entered.player.name);
  }
  const form = accountForm(
    recover,
    field("Recovery code", {
      name: "recovery_code",
      required: true,
      autocomplete: "off",
      autocapitalize: "characters",
      spellcheck: "false",
    }),
    field("New password (optional)", {
      name: "new_password",
      type: "password",
      autocomplete: "new-password",
    }),
    note("Set one if you have forgotten your account’s. It signs your other devices out."),
    el("button.btn.btn-gold", null, "Sign in"),
  );
  const about = note("It signs you in as the guest or the account that it was made for.");
  show(page("Use a recovery code", panel(null, about, form), { back: "#/account" }));
}
