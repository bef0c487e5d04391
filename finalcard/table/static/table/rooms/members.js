// The lobby's list of people, and what the host can do about them.

import { request } from "../../shared/client/api.js";
import { rename } from "../../shared/client/player.js";
import { el, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { tags } from "../../shared/render/identity.js";
import { avatar, teamName } from "../../shared/render/seats.js";
import { LEVEL_NAMES } from "../../shared/render/sentences.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { button, form, iconButton, nameField } from "../../shared/ui/forms.js";
import { section, whileOpen } from "../../shared/ui/live.js";
import { toast } from "../../shared/ui/notices.js";
import { reportButton } from "../../shared/ui/reporting.js";

/** @import { Room } from "./room.js" */

/**
 * Asks the host about a member, for as long as the one is host and the other is a member.
 * @param {Room} room
 * @param {Api.RoomMember} member
 * @param {{ title: string, words: string, kind: string }} question
 * @param {[string, () => Promise<unknown>][]} choices
 */
function askAbout(room, member, { title, words, kind }, choices) {
  const close = () => dialog.close();
  const actions = choices.map(([label, act]) => button(kind, () => act().then(close), label));
  const dialog = openDialog(title, [
    el("p.muted", null, words),
    el(".actions", null, button("", close, "Cancel"), actions),
  ]);
  whileOpen(dialog, room, () => {
    if (!room.isHost || !room.view.members.some(({ id }) => id === member.id)) close();
  });
}

/**
 * @param {Room} room
 * @param {Api.RoomMember} member
 */
function askToRemove(room, member) {
  const { locked } = room.view;
  const remove = async () =>
    room.accept(await request("DELETE", `${room.path}/members/${member.id}`));
  const lockAndRemove = () => room.change({ locked: true }).then(remove);
  const door = locked
    ? "The room is locked, so they cannot come back."
    : "They could come back from another browser, unless you lock the room.";
  const seat = room.isPlaying ? " If they are playing, they keep their seat in this match." : "";
  const question = { title: `Remove ${member.name}?`, words: door + seat, kind: ".btn-danger" };
  /** @type {Parameters<typeof askAbout>[3]} */
  const choices = [["Remove", remove]];
  if (!locked) choices.push(["Remove and lock", lockAndRemove]);
  askAbout(room, member, question, choices);
}

/**
 * @param {Room} room
 * @param {Api.RoomMember} member
 */
function askToHandOver(room, member) {
  const words = "They will choose the rules and start the matches. You stay in the room.";
  const question = { title: `Make ${member.name} the host?`, words, kind: ".btn-gold" };
  askAbout(room, member, question, [["Make host", () => room.makeHost(member.id)]]);
}

/**
 * @param {Room} room
 * @param {Api.RoomMember} member
 */
function askForName(room, member) {
  /** @param {Record<string, string>} typed */
  async function save({ name }) {
    await rename(name);
    dialog.close();
  }
  const dialog = openDialog(
    "Change name",
    form(
      save,
      nameField(member.name),
      room.isPlaying && el("p.muted.small", null, "A match keeps the names that it began with."),
      el("button.btn.btn-gold", null, "Save"),
    ),
  );
}

/**
 * @param {Room} room
 * @param {Api.RoomMember} member
 */
function teamOf(room, { id, name, team }) {
  if (team === null) return null;
  if (!room.isHost || room.isPlaying) return el(`span.chip.team-${team}`, null, teamName(team));
  const move = () => room.change({ teams: { [id]: 1 - team } });
  const mover = button(`.btn-small.team-${team}`, move, teamName(team), icon("reverse"));
  mover.ariaLabel = `${teamName(team)}: move ${name} to the other team`;
  return mover;
}

/** @param {Room} room */
const isBusy = (room) => room.isPlaying && !room.isDeserted;

/**
 * @param {Room} room
 * @param {Api.RoomMember} member
 * @param {number} place
 */
function memberRow(room, member, place) {
  const [isMe, isHost, isAway] = [member.id === room.me, member === room.host, room.isAway(member)];
  const roles = [isHost && "Host", isMe ? "You" : isAway ? "Away" : "Here"].filter(Boolean);
  const name = el("strong", null, el("bdi", null, member.name));
  const mayManage = room.isHost && !isMe;
  const controls = [
    teamOf(room, member),
    isMe && button(".btn-small", () => askForName(room, member), "Change name"),
    // When a match could be started, this is the lobby's main button instead.
    isHost && isAway && isBusy(room) && button(".btn-small", () => room.makeHost(), "Take over"),
    mayManage && iconButton("crown", `Make ${member.name} host`, () => askToHandOver(room, member)),
    mayManage && iconButton("close", `Remove ${member.name}`, () => askToRemove(room, member)),
    !isMe && reportButton({ label: member.name, about: { player: member.id } }),
  ];
  controls.forEach((control, slot) => control && (control.dataset.key = `${member.id} ${slot}`));
  return el(
    isAway ? "li.member.is-away" : "li.member",
    null,
    avatar(member, place),
    el(".grow", null, name, tags(member), el("small", null, roles.join(" · "))),
    el(".member-controls", null, controls),
  );
}

/** @param {Room} room */
function people(room) {
  const { members, size, locked, bot_level: level } = room.view;
  const empty = size - members.length;
  const bots = `${plural(empty, `${LEVEL_NAMES[level]} bot`)} will play`;
  const open = el(
    ".grow",
    null,
    el("strong", null, plural(empty, "open seat")),
    el("small", null, locked ? `${bots}.` : `${bots} unless friends join.`),
  );
  const rows = members.map((member, place) => memberRow(room, member, place));
  return [
    el("h2", null, `Players ${members.length}/${size}`),
    el(
      "ul.rows",
      null,
      rows,
      empty > 0 && el("li.open-seats", null, avatar({ kind: "bot" }), open),
    ),
  ];
}

/**
 * @param {Room} room
 * @param {Api.PlayerName} player
 */
function removedRow(room, { id, name }) {
  async function letBack() {
    room.accept(await request("DELETE", `${room.path}/removed/${id}`));
    toast(
      `${name} can join again${room.view.locked ? ". The room stays locked to everyone else" : ""}.`,
    );
  }
  const undo = button(".btn-small", letBack, "Let back in");
  undo.ariaLabel = `Let ${name} back in`;
  return el("li", null, el("bdi.grow", null, name), undo);
}

/**
 * `draw` takes the players who have been removed, whom only the host is told of.
 * @param {Room} room
 */
export function createMembers(room) {
  const root = el("section.panel.members");
  const drawRoot = section(root);
  /** @param {Api.PlayerName[]} removed */
  function draw(removed) {
    const { members, host, size, bot_level: level, locked, present } = room.view;
    const rows = () => removed.map((player) => removedRow(room, player));
    const match = [room.isPlaying, room.isDeserted];
    drawRoot([members, host, size, level, locked, present, match, removed], () => [
      people(room),
      removed.length > 0 && [el("h3", null, "Removed"), el("ul.rows", null, rows())],
    ]);
  }
  return { root, draw };
}
