// Tokens that let another client act for the player, without their password.

import { request } from "../../shared/client/api.js";
import { mine } from "../../shared/client/player.js";
import { el, fill } from "../../shared/render/dom.js";
import { confirmed, openDialog } from "../../shared/ui/dialogs.js";
import { button, copyable, field, segments } from "../../shared/ui/forms.js";
import { toast } from "../../shared/ui/notices.js";
import { panel, whenWas } from "../../shared/ui/page.js";
import { accountButton, accountForm, note } from "./account-forms.js";

/** @type {[Api.NewToken["scope"], string][]} */
const SCOPES = [
  ["read", "Read only"],
  ["play", "Read and play"],
];
const WHAT_THEY_DO =
  "A token lets another app see your matches and your cards, and if you choose, play, chat, invite and block as you." +
  " It cannot change your name or password, or erase anything.";
const LEAVING_APP =
  "It stops playing for you and hearing of your matches, and will take you for a new player." +
  " You keep your record. This cannot be undone.";

/** The page is long enough for every token that a player can have. */
export const heldTokens = async () =>
  (await mine("/tokens?limit=200"))?.results.filter(({ scope }) => scope) ?? [];

/** @param {Api.MadeToken} made */
function showOnce({ token }) {
  const dialog = openDialog("Your new token", [
    el(
      "p.muted",
      null,
      "Copy it now: it is not shown again. Give it only to an app that you trust.",
    ),
    copyable("Token", token, "lock"),
    el(
      ".actions",
      null,
      button(".btn-gold", () => dialog.close(), "Done"),
    ),
  ]);
}

/** @param {Api.HeldToken[]} held */
export function tokensPanel(held) {
  const list = el("ul.rows", { "aria-label": "Your tokens" });
  let [[scope]] = SCOPES;

  /** @param {Api.HeldToken[]} tokens */
  function draw(tokens) {
    held = tokens;
    list.hidden = held.length === 0;
    fill(list, held.map(row));
  }

  /** @param {Api.HeldToken} token */
  function row({ id, name, app, scope: given, created_at: madeAt }) {
    async function revoke() {
      const words = app ? LEAVING_APP : "Whatever uses it stops working at once.";
      if (!(await confirmed(`Revoke ${name}?`, words, "Revoke"))) return;
      await request("DELETE", `/tokens/${id}`).catch((error) => {
        if (error.status !== 404) throw error; // it has gone already
      });
      draw(held.filter((other) => other.id !== id));
      toast("The token is revoked.");
    }
    const revoker = accountButton(".btn-small", revoke, "Revoke");
    revoker.ariaLabel = `Revoke ${name}`;
    const about = `${Object.fromEntries(SCOPES)[given] ?? given} · Made ${whenWas(madeAt)}`;
    const words = [el("strong", null, el("bdi", null, name)), el("small", null, about)];
    return el("li", null, el(".grow", null, words), revoker);
  }

  /** @param {Record<string, string>} typed */
  async function make({ name }) {
    const made = await request("POST", "/me/tokens", { name, scope });
    purpose.querySelector("input").value = "";
    draw([made, ...held]);
    showOnce(made);
  }

  const purpose = field("What it is for", {
    name: "name",
    required: true,
    maxlength: 40,
    autocomplete: "off",
  });
  const form = accountForm(make, purpose, el("button.btn", null, "Make a token"));
  // Added afterwards, since a refusal is never about this choice.
  form.querySelector("p.error").before(segments("It may", SCOPES, scope, (one) => (scope = one)));
  draw(held);
  return panel("Tokens for other apps", note(WHAT_THEY_DO), list, form);
}
