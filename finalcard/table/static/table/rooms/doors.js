// The ways into a room: creating one, typing its code, or following an invite link.

import { Problem, request } from "../../shared/client/api.js";
import { places } from "../../shared/client/places.js";
import { mine, setName } from "../../shared/client/player.js";
import { el, listed } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { field, form, nameField } from "../../shared/ui/forms.js";
import { followingPlaces, section } from "../../shared/ui/live.js";
import { page, panel } from "../../shared/ui/page.js";
import { go } from "../../shared/ui/router.js";
import { unreadChip } from "../screens/people.js";
import { openRoom } from "../screens/starting.js";
import { invitationTo, join, noSuchRoom, showInvitation } from "./invitation.js";
import { showLobby } from "./lobby.js";
import { Room } from "./room.js";

/** @import { Visit } from "../../shared/ui/router.js" */

const CODE_LETTERS = 5;
const SHUT = ["room_full", "room_locked"];

/**
 * The code in what was typed or pasted, which may be a whole message with a link or a code in it.
 * @param {string} text
 */
function codeIn(text) {
  const [, found] =
    /\/room\/([a-z]{5})(?![a-z])/i.exec(text) ?? /\b([A-HJKMNP-UW-Z]{5})\b/.exec(text) ?? [];
  return (found ?? text.replace(/[^\p{L}\p{N}]/gu, "")).toUpperCase();
}

/** @param {Api.Room} room */
export function roomRow({ code, members, ruleset, status, pool }) {
  const names = listed(members.map(({ name }) => name));
  const about = `${status === "playing" ? "Playing" : rulesetName(ruleset)} · ${names}`;
  const unread = places().find(({ room }) => room === code)?.unread;
  const title = pool ? "With strangers" : code;
  const link = { href: `#/room/${code}`, "aria-label": `Open room ${title}` };
  return el(
    "li",
    null,
    el(".grow", null, el("strong", null, title), unreadChip(unread), el("small", null, about)),
    el("a.btn.btn-small", link, "Open"),
  );
}

/** @param {Visit} visit */
export async function roomsScreen({ signal, show }) {
  const own = el(".stack");
  const drawOwn = section(own);
  async function listOwn() {
    const rooms = (await mine("/rooms"))?.results ?? [];
    const rows = () => el("ul.rows", null, rooms.map(roomRow));
    drawOwn(rooms, () => rooms.length > 0 && panel("Your rooms", rows()));
  }
  const [me] = await Promise.all([mine("/me"), followingPlaces(listOwn, signal)]);
  const name = nameField(me?.name);
  const typedName = () => name.querySelector("input").value;

  async function create() {
    await setName(typedName(), me);
    const room = await openRoom();
    go(`/room/${room.code}`);
  }

  /** @param {Record<string, string>} typed */
  async function enter(typed) {
    const code = codeIn(typed.code);
    if (!code) throw noSuchRoom();
    await join(code, typedName(), me).catch((error) => {
      // The invitation says what is in the way, and lets them watch meanwhile.
      if (!(error instanceof Problem && SHUT.includes(error.code))) throw error;
    });
    go(`/room/${code}`);
  }

  const code = field("Room code", {
    name: "code",
    class: "code-input",
    required: true,
    minlength: CODE_LETTERS,
    title: "The five letters that the host gave you",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  const about = "You get a code and a link to share. Bots fill any empty seats.";
  const creator = el("button.btn.btn-gold", null, icon("plus"), "Create a room");
  show(
    page("Play with friends", [
      panel(null, name),
      panel("Host a room", form(create, el("p.muted", null, about), creator)),
      panel("Join a room", form(enter, code, el("button.btn", null, "Join"))),
      own,
    ]),
  );
}

/** @param {Visit & { link: string }} visit */
export async function roomScreen({ link, ...visit }) {
  const code = codeIn(/^[a-z]{5}(?![a-z])/i.exec(link)?.[0] ?? link.replaceAll("%20", " "));
  if (code.length !== CODE_LETTERS) throw noSuchRoom();
  const [me, invitation] = await Promise.all([mine("/me"), invitationTo(code)]);
  if (!invitation?.joined) return showInvitation(code, invitation, me, visit);
  const view = await request("GET", `/rooms/${code}`);
  if (view.pool)
    return go(view.match ? `/match/${view.match}` : `/pool/${view.pool}`, { replace: true });
  await showLobby(await Room.open(view, me, visit.signal), visit);
}
