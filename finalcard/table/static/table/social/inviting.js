// Inviting an account: from a lobby by its username, or from its profile or a result.

import { request } from "../../shared/client/api.js";
import { whileWanted } from "../../shared/client/intent.js";
import { mine } from "../../shared/client/player.js";
import { el, listed } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { playerAt, tags } from "../../shared/render/identity.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { button, field, form } from "../../shared/ui/forms.js";
import { toast } from "../../shared/ui/notices.js";
import { go } from "../../shared/ui/router.js";
import { openRoom } from "../screens/starting.js";
import { blockButton, myBlocks } from "./blocks.js";

/** @import { Person } from "./blocks.js" */

/**
 * @param {string} code
 * @param {string} player
 */
async function invite(code, player) {
  const sent = await request("POST", `/rooms/${code}/invites`, { player });
  toast(`Invitation sent to ${sent.player.name}.`);
}

/** @param {Api.Room} room */
export const hasSeatToOffer = ({ pool, status, locked, members, size }) =>
  !pool && status === "lobby" && !locked && members.length < size;

/** @param {string} code */
export function inviteForm(code) {
  const name = field("Invite an account", {
    name: "player",
    required: true,
    maxlength: 150,
    placeholder: "Username",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  /** @param {Record<string, string>} typed */
  async function send({ player }) {
    await invite(code, player.trim().replace(/^@/, ""));
    name.querySelector("input").value = "";
  }
  return form(send, name, el("button.btn", null, icon("send"), "Invite"));
}

/**
 * @param {Person} person
 * @param {() => boolean} [isWanted]
 */
async function inviteToNewRoom(person, isWanted = whileWanted()) {
  const { code } = await openRoom();
  await invite(code, person.id).catch(async (error) => {
    // It was opened only for them.
    if (!error.mayPass || error.status === 429) await request("POST", `/rooms/${code}/leave`);
    throw error;
  });
  if (isWanted()) go(`/room/${code}`);
}

/** Asks which room, if the player has one that would do. @param {Person} person */
async function offerRooms(person) {
  const isWanted = whileWanted();
  const rooms = ((await mine("/rooms"))?.results ?? []).filter(
    (room) => hasSeatToOffer(room) && !room.members.some(({ id }) => id === person.id),
  );
  if (!isWanted()) return;
  if (!rooms.length) return inviteToNewRoom(person, isWanted);
  /** @param {Api.Room} room */
  function row({ code, members }) {
    async function send() {
      const isStillWanted = whileWanted();
      await invite(code, person.id);
      if (isStillWanted()) go(`/room/${code}`);
    }
    const sender = button(".btn-small", send, "Invite");
    sender.ariaLabel = `Invite to room ${code}`;
    const names = el("small", null, listed(members.map(({ name }) => name)));
    return el("li", null, el(".grow", null, el("strong", null, `Room ${code}`), names), sender);
  }
  openDialog(`Invite ${person.name}`, [
    el("ul.rows", null, rooms.map(row)),
    button(".btn-gold", () => inviteToNewRoom(person), icon("plus"), "To a new room"),
  ]);
}

/**
 * Invite and Block. Only an account can be invited.
 * @param {Person} person
 * @param {Api.Block[]} blocks
 */
export function personButtons(person, blocks) {
  const isBlocked = blocks.some(({ player }) => player.id === person.id);
  const inviter = button(".btn-gold.btn-small", () => offerRooms(person), "Invite");
  inviter.ariaLabel = `Invite ${person.name}`;
  /** @param {boolean} blocked */
  const draw = (blocked) => (inviter.hidden = blocked || !person.username);
  draw(isBlocked);
  return [inviter, blockButton(person, isBlocked, draw)];
}

/** For a result: the other people who were at the table. @param {Api.View} view */
export function playersButton({ seats, my_seats: held }) {
  const others = [...seats.keys()]
    .filter((seat) => !held.includes(seat) && playerAt(seats, seat))
    .map((seat) => ({ ...seats[seat].player, name: seats[seat].name }));
  async function open() {
    const blocks = await myBlocks();
    /** @param {Person} person */
    const row = (person) =>
      el(
        "li",
        null,
        el(
          ".grow",
          null,
          el("strong", null, el("bdi", null, person.name)),
          tags(person),
          !person.username && el("small", null, "A guest cannot be invited."),
        ),
        personButtons(person, blocks),
      );
    openDialog("Invite or block", el("ul.rows", null, others.map(row)));
  }
  return (
    held.length > 0 && others.length > 0 && button("", open, icon("people"), "Invite or block")
  );
}
