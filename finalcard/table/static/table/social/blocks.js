// Blocking a player, and the Account page's panel in which that is undone.

import { localPath, request } from "../../shared/client/api.js";
import { asPlayer, mine } from "../../shared/client/player.js";
import { el, fill } from "../../shared/render/dom.js";
import { tags } from "../../shared/render/identity.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { button, toggle } from "../../shared/ui/forms.js";
import { complain, toast } from "../../shared/ui/notices.js";
import { panel, whenWas } from "../../shared/ui/page.js";
import { note } from "../screens/account-forms.js";

/** @typedef {{ id: string, name: string, username?: string | null, program?: boolean }} Person */

const WHAT_IT_DOES =
  "You are never paired with someone you block, and their invitations do not reach you. They are not told.";

/** @returns {Promise<Api.Block[]>} */
export async function myBlocks() {
  const all = [];
  for (let path = "/me/blocks?limit=200"; path; ) {
    const found = /** @type {Api.Page<Api.Block> | null} */ (await mine(path));
    all.push(...(found?.results ?? []));
    path = found?.next && localPath(found.next);
  }
  return all;
}

/** @param {Person} person */
export async function block({ id, name }) {
  await asPlayer("PUT", `/me/blocks/${id}`);
  toast(`${name} is blocked. You can undo that on the Account page.`);
}

/**
 * Block or Unblock, whichever is to be done next.
 * @param {Person} person
 * @param {boolean} isBlocked
 * @param {(isBlocked: boolean) => void} [onChange]
 */
export function blockButton(person, isBlocked, onChange) {
  async function change() {
    if (isBlocked) {
      await request("DELETE", `/me/blocks/${person.id}`);
      toast(`${person.name} is no longer blocked.`);
    } else if (await confirmed(`Block ${person.name}?`, WHAT_IT_DOES, "Block")) await block(person);
    else return;
    isBlocked = !isBlocked;
    draw();
    onChange?.(isBlocked);
  }
  function draw() {
    node.textContent = isBlocked ? "Unblock" : "Block";
    node.ariaLabel = `${node.textContent} ${person.name}`;
  }
  const node = button(".btn-small", change);
  draw();
  return node;
}

/** @param {Api.Profile} me */
function invitesSwitch(me) {
  const root = el(".switches");
  /** @param {boolean} wanted */
  const change = (wanted) =>
    request("PATCH", "/me", { accepts_invites: wanted }).catch((error) => {
      complain(error);
      draw(!wanted);
    });
  /** @param {boolean} isOn */
  const draw = (isOn) =>
    fill(root, toggle("Take invitations", "Anyone may invite you to a room.", isOn, change));
  return draw(me.accepts_invites);
}

/** A row stays after an Unblock, so that too can be undone. @param {Api.Block} blocked */
function row({ player, created_at: at }) {
  const when = el("small", null, `Blocked ${whenWas(at)}`);
  /** @param {boolean} isBlocked */
  const say = (isBlocked) => fill(when, isBlocked ? "Blocked just now" : "No longer blocked");
  const name = el("strong", null, el("bdi", null, player.name));
  return el(
    "li",
    null,
    el(".grow", null, name, tags(player), when),
    blockButton(player, true, say),
  );
}

/**
 * @param {Api.Profile} me
 * @param {Api.Block[]} blocks
 */
export const blocksPanel = (me, blocks) =>
  panel(
    me.username ? "Invitations and blocks" : "Blocks",
    me.username && invitesSwitch(me),
    note(WHAT_IT_DOES),
    blocks.length > 0
      ? el("ul.rows", { "aria-label": "Blocked players" }, blocks.map(row))
      : note("You have blocked nobody."),
  );
