// Signing up, in and out; the player's name and password; and erasure.

import * as account from "../../shared/client/account.js";
import { request } from "../../shared/client/api.js";
import { refreshPlaces } from "../../shared/client/places.js";
import { mine, rename } from "../../shared/client/player.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { signedOutWords, wasSignedOut } from "../../shared/client/signed-out.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { nameField } from "../../shared/ui/forms.js";
import { toast } from "../../shared/ui/notices.js";
import { page, panel } from "../../shared/ui/page.js";
import { go, reload } from "../../shared/ui/router.js";
import { accountButton, accountForm, note, password, username } from "./account-forms.js";
import { adoptPreferences } from "./starting.js";
import { heldTokens, tokensPanel } from "./tokens.js";

/** @import { Visit } from "../../shared/ui/router.js" */

const EMAIL_ADDRESS = /\S@\S+\.\S/;

/** @param {string} words */
function goHome(words) {
  refreshPlaces(); // the rooms were those of whoever played here before
  toast(words);
  go("/");
}

/** @param {string} name */
async function mayBeShown(name) {
  const words =
    "That looks like an email address. Everyone would see it, at the table and on the leaderboard." +
    " This service sends no email, so any name will do.";
  return !EMAIL_ADDRESS.test(name) || confirmed("Make it public?", words, "Use it anyway");
}

/** @param {Api.Profile | null} guest */
function signUpPanel(guest) {
  /** @param {Record<string, string>} typed */
  async function signUp({ username: name, password: secret }) {
    if (!(await mayBeShown(name))) return;
    goHome(`Welcome, ${await account.signUp({ username: name, password: secret })}.`);
  }
  const kept = guest ? " You keep your history and XP." : "";
  return panel(
    "Sign up",
    note(`Join the leaderboard, and play on any device.${kept}`),
    accountForm(
      signUp,
      username(),
      note("Your username is public. It becomes your name at the table and on the leaderboard."),
      password("New password", "password", "new-password"),
      el("button.btn.btn-gold", null, "Sign up"),
    ),
  );
}

/** @param {Api.Profile | null} guest */
function signInPanel(guest) {
  /** @param {Record<string, string>} typed */
  async function signIn({ username: name, password: secret }) {
    const known = await account.signIn({ username: name, password: secret });
    // They are signed in by now, whether or not their last choices can be fetched.
    const me = await request("GET", "/me", undefined, { retry: false }).catch(() => {});
    if (me) adoptPreferences(me.preferences);
    goHome(`Welcome back, ${known}.`);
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
  );
}

/** @param {Api.Profile} me */
function security(me) {
  /** @param {Record<string, string>} typed */
  async function changePassword({ current_password: current, new_password: next }) {
    await request("POST", "/me/password", { current_password: current, new_password: next });
    toast("Password changed. Your other devices are signed out.");
    reload();
  }
  async function signOut() {
    await account.signOut();
    goHome("You are signed out.");
  }
  async function signOutElsewhere() {
    await request("DELETE", "/tokens/others");
    toast("Your other devices are signed out.");
    reload();
  }
  return [
    panel(
      "Password",
      accountForm(
        changePassword,
        el("input", { hidden: true, autocomplete: "username", value: me.username }), // for password managers
        password("Current password", "current_password", "current-password"),
        password("New password", "new_password", "new-password"),
        el("button.btn", null, "Change password"),
      ),
    ),
    panel(
      "Devices",
      el("p.muted", null, "You are signed in as ", el("bdi", null, me.username), "."),
      me.program && note("This is a program’s account, so it is ranked apart from people."),
      el(
        ".actions",
        null,
        accountButton("", signOut, icon("leave"), "Sign out"),
        accountButton("", signOutElsewhere, "Sign out everywhere else"),
      ),
      note(
        "Signing out everywhere else revokes your tokens for other apps too, and so does changing your password.",
      ),
    ),
  ];
}

export const ERASURE =
  "Your name, record and chat are deleted for good. Your matches still replay, without your name.";

/** @param {Api.Profile} me */
function identity(me) {
  const name = nameField(me.name, { required: true });
  /** @param {Record<string, string>} typed */
  async function saveName(typed) {
    name.querySelector("input").value = (await rename(typed.name)).name;
    toast("Name saved.");
  }
  async function erase() {
    if (!(await confirmed("Erase everything?", ERASURE, "Erase for good"))) return;
    await account.erase();
    goHome("Your data has been erased.");
  }
  return [
    panel(
      "At the table",
      accountForm(
        saveName,
        name,
        note("A match keeps the name that it began with."),
        el("button.btn", null, "Save name"),
      ),
    ),
    panel("Erase your data", note(ERASURE), accountButton(".btn-danger", erase, "Erase my data")),
  ];
}

/**
 * @param {Api.Profile | null} me
 * @param {Api.HeldToken[]} held
 */
function panels(me, held) {
  if (me) {
    const access = me.username ? security(me) : [signUpPanel(me), signInPanel(me)];
    return [access, identity(me), tokensPanel(held)];
  }
  const doors = [signUpPanel(null), signInPanel(null)];
  return wasSignedOut() ? doors.reverse() : doors;
}

/** @param {Visit} visit */
export async function accountScreen({ show, signal }) {
  watchOtherTabs("token", reload, signal);
  const me = await mine("/me");
  const held = me ? await heldTokens() : [];
  const content = [
    wasSignedOut() && panel(null, signedOutWords()),
    el(".columns", null, panels(me, held)),
  ];
  show(page("Account", content, { wide: true }));
}
