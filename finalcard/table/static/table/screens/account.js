// Signing up, in and out; the player's name and password; and erasure.

import { request, setToken } from "../../shared/client/api.js";
import { forgetPlayer, mine, setName } from "../../shared/client/player.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { button, field, form, nameField } from "../../shared/ui/forms.js";
import { toast } from "../../shared/ui/notices.js";
import { page, panel } from "../../shared/ui/page.js";
import { go, reload } from "../../shared/ui/router.js";
import { adoptPreferences } from "./starting.js";

const username = () =>
  field("Username", {
    name: "username",
    required: true,
    autocomplete: "username",
    autocapitalize: "none",
    spellcheck: "false",
  });
const password = (label, name, autocomplete) =>
  field(label, { name, type: "password", required: true, autocomplete });
const note = (words) => el("p.muted.small", null, words);

function enterBy(path, greeting) {
  return async (credentials) => {
    const { token, player } = await request("POST", path, credentials);
    forgetPlayer();
    setToken(token);
    adoptPreferences((await mine("/me")).preferences);
    toast(`${greeting}, ${player.name}.`);
    go("/");
  };
}

function exitWith(words) {
  forgetPlayer();
  toast(words);
  go("/");
}

function doors(me) {
  return [
    panel(
      "Sign up",
      note(
        `Join the leaderboard, and play on any device.${me ? " You keep your history and XP." : ""}`,
      ),
      form(
        enterBy("/accounts", "Welcome"),
        username(),
        password("New password", "password", "new-password"),
        el("button.btn.btn-gold", null, "Sign up"),
      ),
    ),
    panel(
      "Sign in",
      note(
        me
          ? "Matches played here as a guest do not move to an account you already have."
          : "Carry on with an account you already have.",
      ),
      form(
        enterBy("/tokens", "Welcome back"),
        username(),
        password("Password", "password", "current-password"),
        el("button.btn", null, "Sign in"),
      ),
    ),
  ];
}

function security(me) {
  async function changePassword(passwords) {
    await request("POST", "/me/password", passwords);
    toast("Password changed. Your other devices are signed out.");
    reload();
  }
  async function signOut() {
    await request("DELETE", "/tokens/current").catch((error) => {
      if (error.status !== 401) throw error;
    });
    exitWith("You are signed out.");
  }
  async function signOutElsewhere() {
    await request("DELETE", "/tokens/others");
    toast("Your other devices are signed out.");
  }
  return [
    panel(
      "Password",
      form(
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
      el(
        ".actions",
        null,
        button("", signOut, icon("leave"), "Sign out"),
        button("", signOutElsewhere, "Sign out everywhere else"),
      ),
    ),
  ];
}

function identity(me) {
  const loss =
    "Your name, record and chat are deleted for good. Your matches still replay, without your name.";
  async function rename({ name }) {
    await setName(name);
    toast("Name saved.");
  }
  async function erase() {
    if (!(await confirmed("Erase everything?", loss, "Erase for good"))) return;
    await request("DELETE", "/me");
    exitWith("Your data has been erased.");
  }
  return [
    panel(
      "At the table",
      form(rename, nameField(me.name, { required: true }), el("button.btn", null, "Save name")),
    ),
    panel("Erase your data", note(loss), button(".btn-danger", erase, "Erase my data")),
  ];
}

export async function accountScreen({ show }) {
  const me = await mine("/me");
  show(
    page(
      "Account",
      el(".columns", null, me?.username ? security(me) : doors(me), me && identity(me)),
      { wide: true },
    ),
  );
}
