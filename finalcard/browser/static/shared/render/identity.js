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

/** @param {Player | null} player */
export function tags(player) {
  /** @param {Dom.Child} words */
  const tag = (words) => [" ", el("span.chip.tag", null, words)];
  return [
    player?.username && tag(el("bdi", null, `@${player.username}`)),
    player?.program && tag("Program"),
  ];
}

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
