// Another app asks for a token. At its address this screen stands in for the home screen, so that
// signing in, signing up or the end of a ban each lead back to it.

import { request } from "../../shared/client/api.js";
import { mine, setName } from "../../shared/client/player.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { el } from "../../shared/render/dom.js";
import { button, nameField } from "../../shared/ui/forms.js";
import { panel } from "../../shared/ui/page.js";
import { reload, setTitle } from "../../shared/ui/router.js";
import { accountButton, note } from "./account-forms.js";

/** @import { Visit } from "../../shared/ui/router.js" */

export const isAskingConsent = location.pathname === "/oauth/authorize";
// With no fragment, the router would go back to a running match.
if (isAskingConsent && !location.hash) history.replaceState(null, "", "#/");

const RECEIVERS = {
  site: "Access goes to the website at",
  loopback: "Access goes to a program on this device, at",
  scheme: "Access goes to the app on this device that opens links for",
};
const SEES = "See your profile, your matches, your cards and your rooms’ chat";
const ACTS = "Play, resign, chat, invite and block as you";

/** @param {Api.AuthorizationRequest} asked */
function terms({ destination, destination_kind: kind, client_id: name, scope }) {
  const rights = scope === "play" ? [SEES, ACTS] : [SEES];
  return [
    el("p", null, RECEIVERS[kind], " ", el("strong.destination", null, destination)),
    el("p.muted", null, "It calls itself “", el("em", null, name), "”. Nobody has checked that."),
    el("h2", null, "It will be able to"),
    el(
      "ul.rights",
      null,
      rights.map((right) => el("li", null, right)),
    ),
    note(
      "It cannot change your name or password, or erase anything. You can revoke it on your Account" +
        " page. Allow it only if you have just asked to sign in there.",
    ),
  ];
}

/**
 * @param {Api.Profile | null} me
 * @param {HTMLElement} name
 */
function who(me, name) {
  const link = (/** @type {string} */ words) => el("a", { href: "#/account" }, words);
  if (!me) return [el("p", null, link("Sign in"), ", or go on as a new guest."), name];
  const as = me.username ? "You are signed in as " : "You are playing as the guest ";
  return el("p", null, as, el("bdi", null, me.username ?? me.name), ". ", link("Not you?"));
}

/** @param {Visit} visit */
export async function consentScreen({ show, signal }) {
  watchOtherTabs("token", reload, signal);
  const query = location.search.slice(1);
  const [asked, me] = await Promise.all([
    request("POST", "/oauth/requests", { query }, { anonymous: true }),
    mine("/me"),
  ]);
  const name = nameField();

  /**
   * This page stays open when the address is another app's.
   * @param {string} url
   * @param {string} title
   */
  function leave(url, title) {
    const back = el("p.muted", null, "You are being sent back to ", asked.destination, ".");
    const again = el("a.btn", { href: url }, "Go back now");
    show(el(".notice.consent.stack", null, el("h1", null, title), back, again));
    location.replace(url);
  }
  async function allow() {
    if (!me) await setName(name.querySelector("input").value);
    leave((await request("POST", "/oauth/consents", { query })).url, "Allowed");
  }

  const choices = el(
    ".actions",
    null,
    button("", () => leave(asked.deny_url, "Not allowed"), "Cancel"),
    accountButton(".btn-gold", allow, "Allow"),
  );
  const title = "Sign in with Final Card";
  setTitle(title);
  show(
    el(
      ".page.consent",
      null,
      el("h1", null, title),
      panel(null, who(me, name)), // first, so that it is not the destination which a toast covers
      panel(null, terms(asked), choices),
    ),
  );
}
