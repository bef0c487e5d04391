// A room's lobby: the invitation, who is in, the host's settings, the chat and the past matches.

import { request } from "../../shared/client/api.js";
import { poll } from "../../shared/client/polling.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { dotted } from "../../shared/render/identity.js";
import { headline, standInShares } from "../../shared/render/outcomes.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { button, copyable, toggle } from "../../shared/ui/forms.js";
import { section } from "../../shared/ui/live.js";
import { complain } from "../../shared/ui/notices.js";
import { page, panel, whenWas } from "../../shared/ui/page.js";
import { go, reload, returnHere } from "../../shared/ui/router.js";
import { cover, hush } from "../../shared/ui/summons.js";
import {
  fitted,
  houseRuleSwitches,
  paceChoices,
  rulesets,
  tableChoices,
} from "../screens/options.js";
import { remember } from "../screens/starting.js";
import { hasSeatToOffer, inviteForm } from "../social/inviting.js";
import { notificationSwitch } from "../social/notifications.js";
import { createChat } from "./chat.js";
import { createMembers } from "./members.js";
import { createNextStep, startMatch } from "./next-step.js";

/**
 * @import { Visit } from "../../shared/ui/router.js"
 * @import { Choice, Rulesets } from "../screens/options.js"
 * @import { Room } from "./room.js"
 */

const MATCHES_SHOWN = 10;

/**
 * @param {Api.Room} view
 * @returns {Choice}
 */
const choiceOf = ({ ruleset, size, bot_level: level, options }) => ({
  ruleset,
  size,
  level,
  options,
});

/** @param {Room} room */
function createInvite(room) {
  const url = `${location.origin}/#/room/${room.code}`;
  const door = el(".switches.door");
  const drawDoor = section(door);
  const [byName, notifying] = [inviteForm(room.code), notificationSwitch()];
  let refusals = 0; // a switch that the service did not follow is put back

  /** @param {boolean} locked */
  const lock = (locked) =>
    room.change({ locked }).catch((error) => {
      complain(error);
      refusals += 1;
      draw();
    });

  function draw() {
    const { locked = false, members, size } = room.view;
    const isFull = members.length >= size;
    const full = "The room is full, so a newcomer can only watch until there is another seat.";
    const state = locked ? "The room is locked, so nobody new can join." : isFull && full;
    byName.hidden = !hasSeatToOffer(room.view);
    notifying.hidden = !room.view.options.turn_hours;
    drawDoor([room.isHost, state, refusals], () =>
      room.isHost
        ? toggle("Lock the room", state || "Anyone with the code can join.", locked, lock)
        : state && el("p.muted.small", null, state),
    );
  }

  const letters = [...room.code].map((letter) => el("span", null, letter));
  const spelt = `Room code ${[...room.code].join(" ")}`;
  const root = panel(
    null,
    el("p.room-code", { role: "img", "aria-label": spelt }, letters),
    copyable("Invite link", url, "link"),
    byName,
    door,
    notifying,
  );
  return { root, draw };
}

/**
 * @param {Room} room
 * @param {Rulesets} all
 */
function createSettings(room, all) {
  const root = el("fieldset.stack");
  const drawRoot = section(root);
  /** The host's latest choice, shown before the service has confirmed it. @type {Choice | null} */
  let unsaved = null;

  /** @param {Partial<Choice>} changes */
  function change(changes) {
    const choice = (unsaved = fitted({ ...(unsaved ?? choiceOf(room.view)), ...changes }, all));
    const { level, ...rest } = choice;
    draw();
    room
      .change({ ...rest, bot_level: level })
      .catch(complain)
      .then(() => {
        if (unsaved === choice) unsaved = null;
        draw();
      });
  }

  function draw() {
    const choice = unsaved ?? choiceOf(room.view);
    const { isHost, isPlaying } = room;
    root.disabled = !isHost || isPlaying;
    drawRoot([choice, isHost, isPlaying], () => [
      panel(
        isHost ? "The table" : "The host’s choices",
        isHost && isPlaying && el("p.muted.small", null, "You can change these after the match."),
        tableChoices(choice, all, change, {}),
        paceChoices(choice, all, change),
      ),
      panel("House rules", houseRuleSwitches(choice, all, change)),
    ]);
  }

  return { root, draw };
}

/** @param {Api.RoomMatch} match */
function playedRow(match) {
  const { id, ruleset, ended_at: endedAt } = match;
  const about = el(
    "small",
    null,
    dotted([rulesetName(ruleset), whenWas(endedAt), ...standInShares(match)]),
  );
  const replay = el("a.btn.btn-small", { href: `/replays/${id}` }, "Replay");
  return el("li", null, el(".grow", null, el("bdi", null, headline(match)), about), replay);
}

/** @param {Room} room */
async function leave(room) {
  const seat = room.isPlaying && room.seat;
  const costs = [
    seat && "You give up your seat in its match to a bot.",
    room.view.locked && room.view.members.length > 1 && "It is locked, so you cannot join again.",
    room.view.members.length === 1 &&
      "You are the last one in it, so it closes, and its chat goes.",
  ].filter(Boolean);
  if (costs.length && !(await confirmed("Leave the room?", costs.join(" "), "Leave"))) return;
  if (seat) hush(seat.match);
  await room.leave();
}

/**
 * @param {Room} room
 * @param {Visit} visit
 */
export async function showLobby(room, { signal, show }) {
  const all = await rulesets();
  if (signal.aborted) return;
  if (room.isDueAtTable) return go(`/match/${room.seat.match}`, { replace: true });
  const chat = createChat(room);
  const [invite, members] = [createInvite(room), createMembers(room)];
  const settings = createSettings(room, all);
  const next = createNextStep(room, { start, waiting: "Waiting for the host to start…" });
  const history = el(".stack");
  const drawHistory = section(history);
  /** @type {Api.PlayerName[]} */
  let removed = [];
  /** @type {Api.RoomMatch[]} */
  let played = [];
  let doorChanges = 0; // counts the events that may change who has been removed
  let listedAs = "";

  async function start() {
    if (await startMatch(room)) remember("room", choiceOf(room.view));
  }

  const listKey = () => `${doorChanges} ${room.isHost} ${room.isPlaying}`;
  const relist = poll(async () => {
    const key = (listedAs = listKey());
    const [out, matches] = await Promise.all([
      room.isHost && request("GET", `${room.path}/removed`),
      room.view.match && request("GET", `${room.path}/matches?limit=${MATCHES_SHOWN}`),
    ]);
    if (key !== listedAs) return null;
    removed = out ? out.results : [];
    played = matches ? matches.results.filter(({ status }) => status !== "playing") : [];
    draw();
    return null;
  }, signal);

  function draw() {
    if (signal.aborted) return;
    // The invitation says why they are out, and when they are let back.
    if (room.gone) return room.removal ? reload() : go("/", { replace: true });
    if (listKey() !== listedAs) relist();
    for (const part of [invite, settings, next]) part.draw();
    members.draw(room.isHost ? removed : []);
    const rows = () => el("ul.rows", null, played.map(playedRow));
    drawHistory(played, () => played.length > 0 && panel("Matches", rows()));
  }

  const toChat = () => chat.root.scrollIntoView({ block: "center" });
  const news = button(".btn-small.chat-news", toChat, icon("chat"), "New messages", chat.unread);
  const people = el(".stack", null, invite.root, members.root, panel("Chat", chat.root));
  const columns = el(".columns", null, people, el(".stack", null, settings.root, history));
  const leaver = button(".btn-small", () => leave(room), icon("leave"), "Leave");
  const action = el(".lobby-action", null, next.root);
  draw();
  show(page("Your room", [action, columns, news], { wide: true, aside: leaver }));
  returnHere(true);
  cover({ room: room.code }, signal);
  watchOtherTabs("token", reload, signal);
  room.addEventListener("change", draw);
  room.follow((event, isNews) => {
    chat.add(event, isNews);
    if (isNews && ["member_removed", "settings_changed"].includes(event.type)) doorChanges += 1;
  });
}
