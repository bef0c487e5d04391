// How players and matches appear in lists.

import { places } from "../../shared/client/places.js";
import { el, plural } from "../../shared/render/dom.js";
import { dotted, profileLink, taggedNames } from "../../shared/render/identity.js";
import { endingName, OUTCOME_NAMES, standInShares } from "../../shared/render/outcomes.js";
import { avatar, teamName } from "../../shared/render/seats.js";
import { rulesetName, seatName } from "../../shared/render/sentences.js";
import { whenWas } from "../../shared/ui/page.js";
import { reportButton } from "../../shared/ui/reporting.js";
import { hasResigned } from "../game/session.js";
import { poolName, ratingAfter, whyALoss } from "../players/ratings.js";

const SAID_ANYWAY = ["practice", "voided", "pass_and_play"]; // reasons for being unranked
const TONES = { win: ".chip-good", loss: ".chip-bad", draw: "" };

/** @typedef {{ rank: number, player: Api.Competitor }} Line */

/**
 * A line of the leaderboard or of a day's standings. Names are not unique, but usernames are.
 * @param {Line} line
 * @param {Line | null} me
 * @param {Dom.Child} about
 * @param {Dom.Child} figure
 * @param {{ links?: Dom.Child, openMatch?: string }} [entry]
 */
export function rankedRow({ rank, player }, me, about, figure, { links, openMatch } = {}) {
  const isMe = player.id === me?.player.id;
  const subjects = [
    { label: player.name, about: { player: player.id } },
    ...(openMatch ? [{ label: "Their match", about: { match: openMatch } }] : []),
  ];
  const handle = player.username
    ? player.username !== player.name && `@${player.username}`
    : !player.demo && "Guest";
  /** @param {string | false} words */
  const tag = (words) => words && [" ", el("span.chip", null, words)];
  return el(
    isMe ? "li.ranked.is-me" : "li.ranked",
    null,
    el(`span.rank.rank-${rank}`, null, rank),
    avatar({ name: player.name, kind: player.demo ? "bot" : "human" }, parseInt(player.id, 16)),
    el(
      ".grow",
      null,
      el("strong", null, profileLink(player, el("bdi", null, player.name))),
      tag(isMe && "You"),
      tag(player.demo && "Demo"),
      tag(player.program && "Program"),
      el("small", null, handle && [el("bdi", null, handle), " · "], about),
    ),
    figure,
    isMe ? el("span.no-report") : reportButton(...subjects),
    links,
  );
}

/**
 * A list's own line for the player, when it is not on the first page.
 * @template {Line} Entry
 * @param {{ me: Entry | null, results: Entry[] }} list
 * @param {(line: Entry) => HTMLElement} row
 */
export function ownLine({ me, results }, row) {
  return (
    me && !results.some(({ player }) => player.id === me.player.id) && el("ul.rows", null, row(me))
  );
}

/**
 * Who sat at the table, from the player's side of it.
 * @param {Api.HistoryEntry} match
 */
function company({ seats, seat: own, my_seats: held, options }) {
  /** @param {(seat: number) => boolean} wanted */
  const named = (wanted) => taggedNames(seats, [...seats.keys()].filter(wanted));
  if (held.length > 1) return named(() => true);
  /** @param {number} seat */
  const isOnOwnSide = (seat) => (options.teams ? teamName(seat) === teamName(own) : seat === own);
  const rivals = named((seat) => !isOnOwnSide(seat));
  const partners = named((seat) => isOnOwnSide(seat) && seat !== own);
  return partners.length ? ["With ", partners, ", against ", rivals] : ["Against ", rivals];
}

/**
 * Whether anybody else is affected by the player's pace, or a deadline is.
 * @param {Api.HistoryEntry} match
 */
export const isPressing = ({ options, seats, my_seats: held }) =>
  options.turn_hours > 0 || seats.some(({ player }, seat) => player && !held.includes(seat));

/** @param {Api.HistoryEntry} match */
export const awaitsMe = (match) =>
  isPressing(match) && match.my_seats.includes(match.turn) && !match.seats[match.turn].away;

/**
 * Whom a running match waits for, and until when.
 * @param {Api.HistoryEntry} match
 */
function waitingFor({ seats, turn, deadline, my_seats: held }) {
  if (seats.every(({ kind, away }) => kind === "bot" || away)) return "Paused";
  if (held.every((seat) => seats[seat].away && !seats[seat].resigned)) return "A bot has your seat";
  const isPerson = seats[turn].kind === "human" && !seats[turn].away;
  const who = held.includes(turn) && isPerson && held.length === 1 ? "you" : seatName(seats, turn);
  return `Waiting for ${who}${isPerson && deadline ? ` until ${whenWas(deadline)}` : ""}`;
}

/** @param {Api.HistoryEntry["outcome"]} outcome */
export const outcomeChip = (outcome) =>
  outcome && el(`span.chip${TONES[outcome]}`, null, OUTCOME_NAMES[outcome]);

/** @param {number} count */
export const unreadChip = (count) =>
  count > 0 && [" ", el("span.chip.chip-gold", null, plural(count, "new message"))];

/** @param {Api.HistoryEntry} match */
function wayIn(match) {
  const href = `#/match/${match.id}`;
  if (match.status !== "playing")
    return el("a.btn.btn-small", { href: `/replays/${match.id}` }, "Replay");
  if (awaitsMe(match)) return el("a.btn.btn-small.btn-gold", { href }, "Play");
  return el("a.btn.btn-small", { href }, hasResigned(match) ? "Watch" : "Continue");
}

/** @param {Api.HistoryEntry} match */
export const matchRow = (match) => rowOf(match, wayIn(match));

/** @param {Api.HistoryEntry} match */
export const endingRow = (match) =>
  rowOf(match, el("a.btn.btn-small", { href: `#/match/${match.id}` }, "Result"));

/**
 * @param {Api.HistoryEntry} match
 * @param {HTMLElement} link
 */
function rowOf(match, link) {
  const isShared = match.my_seats.length > 1;
  const kind = match.daily
    ? `Daily Match, ${match.daily}`
    : isShared
      ? "Pass and Play"
      : match.pool
        ? poolName(match.pool)
        : rulesetName(match.ruleset);
  const isRunning = match.status === "playing";
  const facts = [
    company(match),
    isRunning ? `Round ${match.round}` : whenWas(match.ended_at),
    match.practice && "Practice",
    endingName(match, match.seat),
    ...(isRunning ? [] : standInShares(match)),
    match.xp > 0 && `+${match.xp} XP`,
    ratingAfter(match.rating),
    whyALoss(match.rating, match.outcome),
  ];
  const outcome = isShared ? null : match.outcome;
  return el(
    "li",
    null,
    el(
      ".grow",
      null,
      el("strong", null, kind),
      " ",
      outcomeChip(outcome),
      isRunning && unreadChip(places().find((place) => place.match === match.id)?.unread),
      isRunning && el("small.waiting-for", null, waitingFor(match)),
      el("small", null, dotted(facts)),
      match.unrated && !match.voided && el("small", null, `Not rated. ${match.unrated.detail}`),
      match.unranked &&
        !SAID_ANYWAY.includes(match.unranked.code) &&
        el("small", null, `Not ranked. ${match.unranked.detail}`),
    ),
    link,
  );
}
