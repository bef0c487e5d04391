// Signing up and out; the player's name and password; their data, and its erasure.

import * as account from "../../shared/client/account.js";
import { request } from "../../shared/client/api.js";
import { mine, rename } from "../../shared/client/player.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { signedOutWords, wasSignedOut } from "../../shared/client/signed-out.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { nameField } from "../../shared/ui/forms.js";
import { toast } from "../../shared/ui/notices.js";
import { page, panel } from "../../shared/ui/page.js";
import { reload } from "../../shared/ui/router.js";
import { blocksPanel, myBlocks } from "../social/blocks.js";
import { accountButton, accountForm, note, password, username } from "./account-forms.js";
import { downloadButtons } from "./own-data.js";
import {
  codeMadeAt,
  keepingACode,
  makeCode,
  recoveryPanel,
  showCode,
  whatItIsFor,
} from "./recovery-code.js";
import { goHome, signInPanel } from "./signing-in.js";
import { heldTokens, tokensPanel } from "./tokens.js";

/** @import { Visit } from "../../shared/ui/router.js" */

export const USERNAME_IS_PUBLIC =
  "Your username is public. It becomes your name at the table and on the leaderboard, and anyone can see your record and ratings.";
const EMAIL_ADDRESS = /\S@\S+\.\S/;

/** @param {string} name */
export async function mayBeShown(name) {
  const words =
    "That looks like an email address. Everyone would see it, at the table and on the leaderboard." +
    " This service sends no email, so any name will do.";
  return !EMAIL_ADDRESS.test(name) || confirmed("Make it public?", words, "Use it anyway");
}

/** @param {Api.Profile | null} guest */
function signUpPanel(guest, hadCode = false) {
  /** @param {Record<string, string>} typed */
  async function signUp({ username: name, password: secret }) {
    if (!(await mayBeShown(name))) return;
    const made = await account.signUp({ username: name, password: secret });
    // The first code may have been in an answer that was lost. The account stands either way.
    const code = made.code ?? (await makeCode().catch(() => ""));
    const replaced = hadCode ? " The code that you had as a guest no longer works." : "";
    if (code) await showCode(code, whatItIsFor(true) + replaced);
    goHome(`Welcome, ${made.name}.`);
  }
  const kept = guest ? " You keep your history and XP." : "";
  return panel(
    "Sign up",
    note(`Join the leaderboard, and play on any device.${kept}`),
    accountForm(
      signUp,
      username(),
      note(USERNAME_IS_PUBLIC),
      password("New password", "password", "new-password"),
      el("button.btn.btn-gold", null, "Sign up"),
    ),
  );
}

/** @param {Api.Profile} me */
function security(me) {
  /** @param {Record<string, string>} typed */
  async function changePassword({ current_password: current, new_password: next }) {
    await keepingACode(() =>
      request("POST", "/me/password", { current_password: current, new_password: next }),
    );
    toast("Password changed. Your other devices are signed out.");
    reload();
  }
  async function signOut() {
    await account.signOut();
    goHome("You are signed out.");
  }
  async function signOutElsewhere() {
    const words = "Your tokens for other apps are revoked too, and stop working at once.";
    if (!(await confirmed("Sign out everywhere else?", words, "Sign them out"))) return;
    await keepingACode(() => request("DELETE", "/tokens/others"));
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
    panel(
      "Your data",
      note("One file has all that is held about you. The other has your matches, move by move."),
      el(".actions", null, downloadButtons()),
    ),
    panel("Erase your data", note(ERASURE), accountButton(".btn-danger", erase, "Erase my data")),
  ];
}

/**
 * @param {Api.Profile | null} me
 * @param {Api.HeldToken[]} held
 * @param {string | null} madeAt
 * @param {Api.Block[]} blocks
 */
function panels(me, held, madeAt, blocks) {
  if (me) {
    const access = me.username ? security(me) : [signUpPanel(me, Boolean(madeAt)), signInPanel(me)];
    return [
      access,
      recoveryPanel(me, madeAt),
      identity(me),
      blocksPanel(me, blocks),
      tokensPanel(held),
    ];
  }
  const doors = [signUpPanel(null), signInPanel(null)];
  return wasSignedOut() ? doors.reverse() : doors;
}

/** @param {Visit} visit */
export async function accountScreen({ show, signal }) {
  watchOtherTabs("token", reload, signal);
  const me = await mine("/me");
  const [held, madeAt, blocks] = await Promise.all([heldTokens(), codeMadeAt(), myBlocks()]);
  const content = [
    wasSignedOut() && panel(null, signedOutWords()),
    el(".columns", null, panels(me, held, madeAt, blocks)),
  ];
  show(page("Account", content, { wide: true }));
}
