// A room's lobby: the invitation, who is in, the host's settings and the chat.

import { request } from "../../shared/client/api.js";
import { el, fill, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { avatar, teamName } from "../../shared/render/seats.js";
import { LEVEL_NAMES } from "../../shared/render/sentences.js";
import {
  fitted,
  houseRuleSwitches,
  paceChoices,
  rulesets,
  tableChoices,
} from "../screens/options.js";
import { remember } from "../screens/starting.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { button, iconButton, keepingFocus } from "../../shared/ui/forms.js";
import { complain, toast } from "../../shared/ui/notices.js";
import { page, panel } from "../../shared/ui/page.js";
import { go, returnHere } from "../../shared/ui/router.js";
import { createChat } from "./chat.js";
import { enterNewMatch, followRoom, roomPath } from "./feed.js";

const choiceOf = ({ ruleset, size, bot_level: level, options }) => ({
  ruleset,
  size,
  level,
  options,
});

function invitePanel(code) {
  const url = `${location.origin}/#/room/${code}`;
  const link = el("input", {
    readonly: true,
    value: url,
    "aria-label": "Invite link",
    onfocus: () => link.select(),
  });

  async function copy() {
    link.select();
    // The clipboard API is missing on plain HTTP.
    const copied = await (navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    ) ?? document.execCommand("copy"));
    toast(copied ? "Invite link copied." : "The link is selected: copy it from there.");
  }

  const letters = [...code].map((letter) => el("span", null, letter));
  return panel(
    null,
    el("p.room-code", { role: "img", "aria-label": `Room code ${[...code].join(" ")}` }, letters),
    el(".inline-form", null, link, button("", copy, icon("link"), "Copy")),
  );
}

/** Gives a function that redraws `node` only if `key` has changed, so chat never disturbs a tap. */
function section(node) {
  let drawnAs = null;
  return (key, content) => {
    if (JSON.stringify(key) === drawnAs) return;
    drawnAs = JSON.stringify(key);
    keepingFocus(node, () => fill(node, content()));
  };
}

export async function showLobby(room, me, { signal, show }) {
  const all = await rulesets();
  if (signal.aborted || enterNewMatch(room)) return;
  const path = roomPath(room.code);
  const chat = createChat(room.code, me);
  const [people, settings, action] = [
    el("section.panel"),
    el("fieldset.stack"),
    el(".sticky-action"),
  ];
  const [drawPeople, drawSettings, drawAction] = [people, settings, action].map(section);
  const isHost = () => room.host === me.id;
  let unsaved = null; // the host's latest choice, shown before the service has confirmed it
  let saving = Promise.resolve();

  function accept(latest) {
    if (signal.aborted || latest.version < room.version) return;
    room = latest;
    if (!enterNewMatch(room)) draw();
  }

  function change(changes) {
    const choice = (unsaved = fitted({ ...(unsaved ?? choiceOf(room)), ...changes }, all));
    const { level, ...rest } = choice;
    draw();
    saving = saving
      .then(() => request("PATCH", path, { ...rest, bot_level: level }))
      .then(accept, complain)
      .then(() => {
        if (unsaved === choice) unsaved = null;
        draw();
      });
  }

  async function start() {
    await saving;
    const started = await request("POST", `${path}/start`, {});
    remember("room", choiceOf(started));
    accept(started);
  }

  async function leave() {
    if (
      room.status === "playing" &&
      !(await confirmed("Leave the room?", "A bot takes your seat in its match.", "Leave"))
    )
      return;
    await request("POST", `${path}/leave`, {});
    go("/", { replace: true });
  }

  async function remove({ id, name }) {
    if (!(await confirmed(`Remove ${name}?`, "They cannot join this room again.", "Remove")))
      return;
    accept(await request("DELETE", `${path}/members/${id}`));
  }

  function teamOf({ id, name, team }) {
    if (team === null) return null;
    if (!isHost()) return el(`span.chip.team-${team}`, null, teamName(team));
    const move = async () => accept(await request("PATCH", path, { teams: { [id]: 1 - team } }));
    const mover = button(`.btn-small.team-${team}`, move, teamName(team), icon("reverse"));
    mover.ariaLabel = `${teamName(team)}: move ${name} to the other team`;
    mover.dataset.key = id;
    return mover;
  }

  function memberRow(member, place) {
    const roles = [member.id === room.host && "Host", member.id === me.id && "You"]
      .filter(Boolean)
      .join(" · ");
    return el(
      "li",
      null,
      avatar(member, place),
      el(
        ".grow",
        null,
        el("strong", null, el("bdi", null, member.name)),
        roles && el("small", null, roles),
      ),
      teamOf(member),
      isHost() &&
        member.id !== me.id &&
        iconButton("close", `Remove ${member.name}`, () => remove(member)),
    );
  }

  function peopleIn() {
    const empty = room.size - room.members.length;
    const bots = `${plural(empty, `${LEVEL_NAMES[room.bot_level]} bot`)} will play unless friends join.`;
    const open = el(
      ".grow",
      null,
      el("strong", null, plural(empty, "open seat")),
      el("small", null, bots),
    );
    return [
      el("h2", null, `Players ${room.members.length}/${room.size}`),
      el(
        "ul.rows",
        null,
        room.members.map(memberRow),
        empty > 0 && el("li.open-seats", null, avatar({ kind: "bot" }), open),
      ),
    ];
  }

  function nextStep() {
    if (room.status === "playing")
      return el("a.btn.btn-gold.btn-large", { href: `#/match/${room.match}` }, "Go to the table");
    if (isHost())
      return button(
        ".btn-gold.btn-large",
        start,
        icon("cards"),
        room.match ? "Rematch" : "Start the match",
      );
    return el("p.waiting", { role: "status" }, "Waiting for the host to start…");
  }

  function draw() {
    const choice = unsaved ?? choiceOf(room);
    settings.disabled = !isHost() || room.status === "playing";
    drawPeople([room.members, room.host, room.size, room.bot_level], peopleIn);
    drawAction([room.status, room.match, isHost()], nextStep);
    drawSettings([choice, isHost()], () => [
      panel(
        isHost() ? "The table" : "The host’s choices",
        tableChoices(choice, all, change, {}),
        paceChoices(choice, all, change),
      ),
      panel("House rules", houseRuleSwitches(choice, all, change)),
    ]);
  }

  function onGone(words) {
    toast(words, "alert");
    go("/", { replace: true });
  }

  draw();
  const columns = el(
    ".columns",
    null,
    el(".stack", null, invitePanel(room.code), people, panel("Chat", chat.root)),
    settings,
  );
  show(
    page("Your room", [columns, action], {
      wide: true,
      aside: button(".btn-small", leave, icon("leave"), "Leave"),
    }),
  );
  returnHere(true);
  followRoom(room, me, { chat, onRoom: accept, onGone, signal });
}
