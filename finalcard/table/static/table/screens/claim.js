// An app's claim link: the person signs up, and the app's player becomes their account.

import * as account from "../../shared/client/account.js";
import { isBan, Problem, request } from "../../shared/client/api.js";
import { mine } from "../../shared/client/player.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { el } from "../../shared/render/dom.js";
import { toggle } from "../../shared/ui/forms.js";
import { page, panel } from "../../shared/ui/page.js";
import { reload } from "../../shared/ui/router.js";
import { mayBeShown, USERNAME_IS_PUBLIC } from "./account.js";
import { accountForm, note, password, username } from "./account-forms.js";
import { makeCode, showCode, whatItIsFor } from "./recovery-code.js";
import { goHome, leaveTaking } from "./signing-in.js";

/** @import { Visit } from "../../shared/ui/router.js" */

const TITLE = "Keep your record";
const KEEPING =
  "It can see your matches and your cards, and play, chat, invite and block as you, until you revoke" +
  " that on your Account page. It can no longer rename or erase you. Turn this off, and it will take you for a new player.";

/** @param {Api.Claimable} offered */
function offer({ app, name, level, record }) {
  return [
    el("p", null, "You play as ", el("strong", null, el("bdi", null, name)), ` in ${app}.`),
    el("p.muted", null, `Level ${level} · ${record.played} played · ${record.wins} won`),
    note("Sign up to make that player your own account, with its history and XP."),
  ];
}

/** @param {Api.Profile} me */
const somebodyElse = (me) =>
  el(
    "p",
    null,
    "This device is playing as ",
    el("strong", null, el("bdi", null, me.username ?? me.name)),
    ". The two records cannot be joined: you get a separate account, and this device changes to it.",
  );

/** @param {Problem} refusal */
function deadEnd(refusal) {
  const words = isBan(refusal)
    ? "An admin has banned this player, who cannot be claimed until the ban ends."
    : refusal.message;
  const signIn = el("a.btn", { href: "#/account" }, "Go to your account");
  return page(TITLE, panel(null, el("p", null, words), signIn));
}

/** @param {Visit & { secret: string }} visit */
export async function claimScreen({ secret, show, signal }) {
  watchOtherTabs("token", reload, signal);
  const anonymous = { anonymous: true };
  const [offered, me] = await Promise.all([
    request("POST", "/claims/lookup", { secret }, anonymous).catch((error) => {
      if (error instanceof Problem && [403, 404].includes(error.status)) return error;
      throw error;
    }),
    mine("/me"),
  ]);
  if (offered instanceof Problem) return show(deadEnd(offered));
  const mayLeave = leaveTaking(me);
  let keepsApp = true;

  /** @param {Record<string, string>} typed */
  async function signUp(typed) {
    if (!((await mayBeShown(typed.username)) && (await mayLeave()))) return;
    const credentials = { username: typed.username, password: typed.password };
    const made = await account.claim({ secret, keep_app: keepsApp }, credentials);
    const code = made.code ?? (await makeCode().catch(() => ""));
    if (code) await showCode(code, whatItIsFor(true));
    history.replaceState(null, "", "#/"); // so that Back does not lead to a used link
    goHome(`Welcome, ${made.name}.`);
  }
  const form = accountForm(
    signUp,
    username(),
    note(USERNAME_IS_PUBLIC),
    password("New password", "password", "new-password"),
    toggle(`Go on playing in ${offered.app}`, KEEPING, keepsApp, (on) => (keepsApp = on)),
    el("button.btn.btn-gold", null, "Sign up"),
  );
  show(page(TITLE, [panel(null, offer(offered), me && somebodyElse(me)), panel(null, form)]));
}
