// The ways into a room: creating one, typing its code, or following an invite link.

import { asPlayer, mine, setName } from "../../shared/client/player.js";
import { el, listed } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { botDelay } from "../screens/settings.js";
import { lastChoice } from "../screens/starting.js";
import { field, form, nameField } from "../../shared/ui/forms.js";
import { page, panel } from "../../shared/ui/page.js";
import { go, reload } from "../../shared/ui/router.js";
import { roomPath } from "./feed.js";
import { showLobby } from "./lobby.js";

const CODE_LETTERS = 5;

async function join(code, name, me) {
  await setName(name, me);
  return asPlayer("POST", `${roomPath(code)}/join`, {});
}

function roomRow({ code, members, ruleset, status }) {
  const about = `${status === "playing" ? "Playing" : rulesetName(ruleset)} · ${listed(members.map(({ name }) => name))}`;
  const link = el(
    "a.btn.btn-small",
    { href: `#/room/${code}`, "aria-label": `Open room ${code}` },
    "Open",
  );
  return el(
    "li",
    null,
    el(".grow", null, el("strong", null, code), el("small", null, about)),
    link,
  );
}

export async function roomsScreen({ show }) {
  const [me, rooms] = await Promise.all([mine("/me"), mine("/rooms")]);
  const name = nameField(me?.name);
  const typedName = () => name.querySelector("input").value;

  async function create() {
    const { ruleset, size, level, options } = lastChoice("room");
    await setName(typedName(), me);
    const room = await asPlayer("POST", "/rooms", {
      ruleset,
      size,
      options,
      bot_level: level,
      bot_delay_ms: botDelay(),
    });
    go(`/room/${room.code}`);
  }

  async function enter({ code }) {
    const typed = code.split("/").at(-1).replace(/\s/g, ""); // a pasted invite link works too
    go(`/room/${(await join(typed, typedName(), me)).code}`);
  }

  const code = field("Room code", {
    name: "code",
    class: "code-input",
    required: true,
    pattern: `.*\\S{${CODE_LETTERS}}\\s*`,
    title: "The five letters that the host gave you",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  const about = el(
    "p.muted",
    null,
    "You get a code and a link to share. Bots fill any empty seats.",
  );
  show(
    page("Play with friends", [
      panel(null, name),
      panel(
        "Host a room",
        form(create, about, el("button.btn.btn-gold", null, icon("plus"), "Create a room")),
      ),
      panel("Join a room", form(enter, code, el("button.btn", null, "Join"))),
      rooms?.results.length > 0 &&
        panel("Your rooms", el("ul.rows", null, rooms.results.map(roomRow))),
    ]),
  );
}

function invitation(code, room, me) {
  const accept = async ({ name }) => {
    await join(code, name, me);
    reload();
  };
  const inside =
    room && el("p.muted.centred", null, `With ${listed(room.members.map(({ name }) => name))}.`);
  return page(
    "You’re invited",
    panel(
      null,
      el(".medal.is-gold", null, icon("people")),
      el("h2.centred", null, `Room ${code.toUpperCase()}`),
      inside,
      form(accept, nameField(me?.name), el("button.btn.btn-gold.btn-large", null, "Join the room")),
    ),
  );
}

export async function roomScreen({ code, signal, show }) {
  const me = await mine("/me");
  const room = me && (await mine(roomPath(code)));
  if (room?.members.some(({ id }) => id === me.id)) await showLobby(room, me, { signal, show });
  else show(invitation(code, room, me));
}
