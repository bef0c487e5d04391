// The invitations that the player has been sent: a list on Home, and a notice on other screens.

import { request, token, watchToken } from "../../shared/client/api.js";
import { places } from "../../shared/client/places.js";
import { mine } from "../../shared/client/player.js";
import { poll } from "../../shared/client/polling.js";
import { read, watchOtherTabs, write } from "../../shared/client/saved.js";
import { el } from "../../shared/render/dom.js";
import { tags } from "../../shared/render/identity.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { button, iconButton } from "../../shared/ui/forms.js";
import { section } from "../../shared/ui/live.js";
import { pin } from "../../shared/ui/notices.js";
import { panel } from "../../shared/ui/page.js";
import { block } from "./blocks.js";

const LOOK_EVERY_MS = 5000; // sooner than a push would be sent
const LISTED = 5; // the next comes up as each is answered

const changes = new EventTarget();
const notice = el(".invited", { role: "status" });
const drawNotice = section(notice);
/** @type {Set<string>} */
const seen = new Set();
/** @type {Api.Invite[]} */
let open = [];
let asked = 0;
let known = { token: "", isAccount: false };
let refresh = async () => {};

async function look() {
  const [number, owner] = [(asked += 1), token()];
  if (document.hidden) return null;
  if (known.token !== owner)
    known = { token: owner, isAccount: Boolean((await mine("/me"))?.username) };
  const found = known.isAccount && (await mine(`/me/invites?limit=${LISTED}`));
  if (number === asked) show(found ? found.results : []);
  return found ? LOOK_EVERY_MS : null;
}

/** @param {Api.Invite[]} invites */
function show(invites) {
  open = invites;
  changes.dispatchEvent(new Event("change"));
}

/** @param {Api.Invite} invite */
function markSeen({ id }) {
  if (seen.has(id) || document.hidden) return;
  seen.add(id);
  request("PUT", `/me/invites/${id}/seen`, undefined, { retry: false }).catch(() =>
    seen.delete(id),
  );
}

/** @param {Api.Invite} invite */
const from = ({ sender }) => [
  el("bdi", null, sender.name),
  sender.username ? tags(sender) : [" ", el("span.chip.tag", null, "Guest")],
];

/** @param {Api.Invite} invite */
const opener = ({ room, sender }) =>
  el(
    "a.btn.btn-gold.btn-small",
    { href: `#/room/${room}`, "aria-label": `Open the invitation from ${sender.name}` },
    "Open",
  );

/** @param {Api.Invite} invite */
function askToDecline({ id, sender }) {
  /** @param {() => Promise<unknown>} act */
  const andClose = (act) => async () => {
    await act();
    dialog.close();
    await refresh();
  };
  const decline = andClose(() => request("DELETE", `/me/invites/${id}`));
  const blockThem = andClose(() => block(sender));
  const dialog = openDialog(`Decline ${sender.name}’s invitation?`, [
    el("p.muted", null, "They are not told. Block them, and no more of theirs will reach you."),
    el(
      ".actions",
      null,
      button(".btn-gold", decline, "Decline"),
      button(".btn-danger", blockThem, "Block"),
    ),
  ]);
}

/** @param {Api.Invite} invite */
function row(invite) {
  const about = `${rulesetName(invite.ruleset)} · ${invite.size} seats`;
  return el(
    "li",
    null,
    el(".grow", null, el("strong", null, from(invite)), el("small", null, about)),
    opener(invite),
    iconButton("close", `Decline ${invite.sender.name}’s invitation`, () => askToDecline(invite)),
  );
}

/** @param {AbortSignal} signal */
export function invitesPanel(signal) {
  const root = el(".contents");
  const drawRoot = section(root);
  function draw() {
    const list = () => panel("Invitations", el("ul.rows", null, open.map(row)));
    drawRoot(open, () => open.length > 0 && el(".running", null, list()));
    open.forEach(markSeen);
  }
  changes.addEventListener("change", draw, { signal });
  draw();
  return root;
}

/** Home lists them, and a table that is being played in earnest is left in peace. */
function mayInterrupt() {
  const path = location.hash.slice(1).replace(/\/$/, "");
  return path !== "" && !places().some(({ match, slow }) => !slow && path === `/match/${match}`);
}

function noticeNewest() {
  /** @param {Api.Invite} invite */
  const isHere = ({ room }) => location.hash === `#/room/${room}`;
  open.filter(isHere).forEach(markSeen);
  const since = read("invites-put-off", "");
  const invite =
    mayInterrupt() && open.find((one) => !one.quiet && !isHere(one) && one.created_at > since);
  if (!invite) return notice.remove();
  function putOff() {
    write("invites-put-off", invite.created_at);
    noticeNewest();
  }
  drawNotice(invite, () => [
    el("p.grow", null, el("small", null, "An invitation to play"), from(invite)),
    opener(invite),
    iconButton("close", "Not now", putOff),
  ]);
  if (!notice.isConnected) pin(notice);
  markSeen(invite);
}

export function startInvites() {
  changes.addEventListener("change", noticeNewest);
  refresh = poll(look);
  function startAfresh() {
    show([]);
    refresh();
  }
  watchToken(startAfresh);
  watchOtherTabs("token", startAfresh);
  window.addEventListener("hashchange", () => {
    noticeNewest();
    refresh();
  });
}
