// Who is behind a name. Anybody may type any name, so an account or a program is marked by
// something that typed text cannot give: a chip beside the name, or a badge on the avatar.

import { el } from "./dom.js";
import { icon } from "./icons.js";
import { seatName } from "./sentences.js";

/**
 * @typedef {{ id: string, username?: string | null, program?: boolean }} Player
 * @typedef {{ name: string, player?: Player | null }[]} Seats
 */

/**
 * In Pass and Play only the first of a player's seats is their own.
 * @param {Seats} seats
 * @param {number} seat
 */
export function playerAt(seats, seat) {
  const { player } = seats[seat];
  return player && seats.findIndex((other) => other.player?.id === player.id) === seat
    ? player
    : null;
}

/** @param {Player} player */
const profileOf = ({ id }) => `/#/players/${id}`;

/**
 * `content`, as a link to the player's page if they have one.
 * @param {Player | null} player
 * @param {Dom.Child} content
 */
export const profileLink = (player, content) =>
  player?.username ? el("a", { href: profileOf(player) }, content) : content;

/**
 * An account's chip leads to its page, except where a stray tap would leave a running match.
 * @param {Player | null} player
 */
export function tags(player, { isPlaying = false } = {}) {
  const handle = player?.username && el("bdi", null, `@${player.username}`);
  const account = () =>
    isPlaying
      ? el("span.chip.tag", null, handle)
      : el("a.chip.tag", { href: profileOf(player) }, handle);
  return [
    handle && [" ", account()],
    player?.program && [" ", el("span.chip.tag", null, "Program")],
  ];
}

/**
 * Whether the player sits at a match that is running.
 * @param {Api.View} view
 */
export const whilePlaying = ({ status, my_seats: held }) => ({
  isPlaying: status === "playing" && held.length > 0,
});

/** @param {Player | null} player */
export function identityBadge(player) {
  const about = [player?.program && "Program", player?.username && `Account @${player.username}`];
  const label = about.filter(Boolean).join(", ");
  const attributes = { role: "img", "aria-label": label, title: label };
  return label && el("span.seat-mark", attributes, icon(player.program ? "bolt" : "check"));
}

/**
 * "Ada @ada, Bo and Rex"
 * @param {Seats} seats
 * @param {number[]} numbers
 */
export const taggedNames = (seats, numbers) =>
  new Intl.ListFormat("en-GB")
    .formatToParts(numbers.map(String))
    .map(({ type, value }) =>
      type === "element"
        ? [seatName(seats, Number(value)), tags(playerAt(seats, Number(value)))]
        : value,
    );

/**
 * The parts that are there, with a dot between each two.
 * @param {Dom.Child[]} parts
 */
export const dotted = (parts) =>
  parts.filter(Boolean).map((part, place) => [place > 0 && " · ", part]);

/**
 * In a Daily Match only par has a bot in the player's seat.
 * @param {Api.View} match
 */
export const isPar = ({ daily, seats }) => daily !== null && seats[0].kind === "bot";
