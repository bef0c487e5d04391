// The home screen: one tap to play, the modes, and the player's running matches and rooms.

import { request } from "../../shared/client/api.js";
import { places, refreshPlaces } from "../../shared/client/places.js";
import { mine } from "../../shared/client/player.js";
import { cardFace } from "../../shared/render/cards.js";
import { el, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { avatar } from "../../shared/render/seats.js";
import { LEVEL_NAMES, rulesetName } from "../../shared/render/sentences.js";
import { button } from "../../shared/ui/forms.js";
import { followingPlaces, section } from "../../shared/ui/live.js";
import { panel } from "../../shared/ui/page.js";
import { setTitle } from "../../shared/ui/router.js";
import { cover } from "../../shared/ui/summons.js";
import { hasResigned } from "../game/session.js";
import { liveNow } from "../players/public-matches.js";
import { roomRow } from "../rooms/doors.js";
import { invitesPanel } from "../social/invites.js";
import { tournamentRow } from "../tournaments/doors.js";
import { dailyNews } from "./daily-words.js";
import { awaitsMe, endingRow, isPressing, matchRow } from "./people.js";
import { hearBack, newRulings, waitingRows } from "./rulings.js";
import { lastChoice, lastMode, startAgainstBots } from "./starting.js";

/**
 * @import { IconName } from "../../shared/render/icons.js"
 * @import { Visit } from "../../shared/ui/router.js"
 */

const RUNNING_READ = 200; // the longest page
const LOOK_AGAIN_MS = 15_000;
const SOLO_SHOWN = 2; // of those that can wait; the rest are folded away
const ENDINGS_SHOWN = 5;
const ROOMS_SHOWN = 2; // Friends lists them all
/** @type {Api.Card[]} */
const FAN = ["violet-reverse", "crimson-draw2", "ocean-skip", "wild", "gold-1"];

/** @type {[string, string, string, IconName, string, string][]} */
const MODES = [
  ["pool", "#/pool/duel", "crimson", "bolt", "Play a stranger", "A rated match in a few minutes"],
  ["bots", "#/bots", "violet", "bot", "Vs Bots", "Take on Nova, Rex and Ivy"],
  ["room", "#/rooms", "crimson", "people", "Friends", "A private room for up to ten"],
  ["daily", "#/daily", "gold", "calendar", "Daily Match", "The same deal for everyone"],
  ["pass_and_play", "#/pass", "ocean", "phone", "Pass and Play", "Two to four on one device"],
];

/** @type {[string, IconName, string][]} */
const LINKS = [
  ["#/record", "chart", "Record"],
  ["#/leaderboard", "trophy", "Leaderboard"],
  ["#/tournaments", "crown", "Tournaments"],
  ["#/help", "help", "How to play"],
  ["#/settings", "sliders", "Settings"],
];

/**
 * @param {(typeof MODES)[number]} tile
 * @param {AbortSignal} signal
 */
function modeTile([mode, href, colour, picture, title, words], signal) {
  return el(
    mode === "pool" ? "a.mode.mode-wide" : "a.mode",
    { href, "data-colour": colour },
    el("span.mode-picture", null, icon(picture)),
    el("strong", null, title),
    el("small", null, mode === "daily" ? dailyNews(words, signal) : words),
    mode === lastMode() && el("span.chip", null, "Last played"),
  );
}

function hero() {
  const choice = lastChoice("bots");
  const fan = FAN.map((card, index) => el("span", { "--place": index - 2 }, cardFace(card)));
  const table = `${rulesetName(choice.ruleset)} against ${plural(choice.size - 1, `${LEVEL_NAMES[choice.level]} bot`)}`;
  return el(
    ".hero",
    null,
    el(".fan", { "aria-hidden": true }, fan),
    el("h1.logo", null, "Final ", el("span", null, "Card")),
    el("p.tagline", null, "Match the colour. Empty your hand. Make the call."),
    button(".btn-gold.btn-large", () => startAgainstBots(choice), icon("play"), "Play now"),
    el("p.muted.small", null, table),
  );
}

/** @param {Api.Profile | null} me */
function accountLink(me) {
  const content = me?.username
    ? [avatar(me), el("bdi", null, me.name), el("span.chip.chip-gold", null, `Level ${me.level}`)]
    : [icon("person"), "Sign in"];
  return el("a.btn.btn-small.account-link", { href: "#/account" }, content);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} rows
 * @param {Dom.Child} [below]
 */
const ongoing = (title, rows, below) =>
  rows?.length > 0 && el(".running", null, panel(title, el("ul.rows", null, rows), below));

/**
 * The most urgent first.
 * @param {Api.HistoryEntry[]} matches
 */
function byDeadline(matches) {
  /** @param {Api.HistoryEntry} match */
  const due = ({ deadline }) => Date.parse(deadline) || Number.MAX_SAFE_INTEGER;
  return [...matches].sort((one, other) => due(one) - due(other));
}

/** @param {Api.HistoryEntry[]} matches */
function stillPlaying(matches) {
  const solo = matches.filter((match) => !isPressing(match));
  const [shown, folded] = [solo.slice(0, SOLO_SHOWN), solo.slice(SOLO_SHOWN)];
  const more = [
    el("summary", null, `${folded.length} more`),
    el("ul.rows", null, folded.map(matchRow)),
  ];
  return ongoing(
    "Still playing",
    [...byDeadline(matches.filter(isPressing)), ...shown].map(matchRow),
    folded.length > 0 && el("details.more-rows", null, more),
  );
}

/**
 * @param {Api.Page<Api.HistoryEntry> | null} unseen
 * @param {() => Promise<void>} reload
 */
function endings(unseen, reload) {
  async function dismiss() {
    await request("POST", "/me/matches/seen", { until: unseen.results[0].ended_at });
    await reload();
  }
  const earlier = unseen?.next && [
    "Earlier ones are in ",
    el("a", { href: "#/record" }, "your record"),
    ".",
  ];
  const below = el(
    ".row.endings-foot",
    null,
    el("p.muted.small.grow", null, earlier),
    button(".btn-small", dismiss, "Clear"),
  );
  return ongoing("Ended while you were away", unseen?.results.map(endingRow), below);
}

/** @param {Visit} visit */
export async function homeScreen({ signal, show }) {
  const [account, own] = [el(".contents"), el(".contents")];
  const [drawAccount, drawOwn] = [account, own].map(section);
  let mayChange = false;
  let myId = "";
  async function load() {
    const [me, matches, unseen, rooms, leagues, heard] = await Promise.all([
      mine("/me"),
      mine(`/me/matches?status=playing&limit=${RUNNING_READ}`),
      mine(`/me/matches?order=ended&unseen=true&limit=${ENDINGS_SHOWN}`),
      mine(`/rooms?limit=${ROOMS_SHOWN}`),
      mine("/me/tournaments?active=true"),
      hearBack(),
      refreshPlaces(), // for the unread chat
    ]);
    myId = me?.id;
    drawAccount(me, () => accountLink(me));
    // A seat that was forfeited stays listed, or it would vanish without a word.
    const running = (matches?.results ?? []).filter(
      (match) => !hasResigned(match) || match.seats[match.seat].gave_up === "timeouts",
    );
    mayChange = running.some(isPressing) || leagues?.results.length > 0;
    const unread = places().map((place) => place.unread);
    drawOwn([running, unseen, rooms, leagues, heard, unread], () => [
      newRulings(heard),
      ongoing("Your turn", byDeadline(running.filter(awaitsMe)).map(matchRow)),
      ongoing("Your tournaments", leagues?.results.map(tournamentRow)),
      endings(unseen, load),
      stillPlaying(running.filter((match) => !awaitsMe(match))),
      ongoing("Your rooms", rooms?.results.map(roomRow)),
      ongoing("With the admins", waitingRows(heard)),
    ]);
  }
  await followingPlaces(load, signal);
  // What is on screen stays until the next try.
  const look = () => mayChange && !document.hidden && load().catch(() => {});
  const looking = setInterval(
    () => (signal.aborted ? clearInterval(looking) : look()),
    LOOK_AGAIN_MS,
  );
  const links = LINKS.map(([href, picture, words]) => el("a", { href }, icon(picture), words));
  const ways = el(
    ".stack",
    null,
    invitesPanel(signal),
    own,
    el(
      "nav.modes",
      { "aria-label": "Modes" },
      MODES.map((tile) => modeTile(tile, signal)),
    ),
    el("nav.links", { "aria-label": "More" }, links),
    liveNow(() => myId, signal),
  );
  setTitle("");
  if (!signal.aborted) cover({ slowTables: true }, signal);
  show(el(".home", null, account, hero(), ways));
}
