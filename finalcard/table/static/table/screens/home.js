// The home screen: one tap to play, the four modes, and the player's running matches and rooms.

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
import { roomRow } from "../rooms/doors.js";
import { awaitsMe, matchRow } from "./people.js";
import { hearBack, newRulings, waitingRows } from "./rulings.js";
import { lastChoice, lastMode, startAgainstBots } from "./starting.js";

/**
 * @import { IconName } from "../../shared/render/icons.js"
 * @import { Visit } from "../../shared/ui/router.js"
 */

const RUNNING_READ = 200; // the longest page
const SLOW_TABLES_MS = 15_000;
const RUNNING_SHOWN = 2; // the record lists them all
const ROOMS_SHOWN = 2; // and so does Friends
/** @type {Api.Card[]} */
const FAN = ["violet-reverse", "crimson-draw2", "ocean-skip", "wild", "gold-1"];

/** @type {[string, string, string, IconName, string, string][]} */
const MODES = [
  ["bots", "#/bots", "violet", "bot", "Vs Bots", "Take on Nova, Rex and Ivy"],
  ["room", "#/rooms", "crimson", "people", "Friends", "A private room for up to ten"],
  ["daily", "#/daily", "gold", "calendar", "Daily Match", "The same deal for everyone"],
  ["pass_and_play", "#/pass", "ocean", "phone", "Pass and Play", "Two to four on one device"],
];

/** @type {[string, IconName, string][]} */
const LINKS = [
  ["#/record", "chart", "Record"],
  ["#/leaderboard", "trophy", "Leaderboard"],
  ["#/help", "help", "How to play"],
  ["#/settings", "sliders", "Settings"],
];

/** @param {(typeof MODES)[number]} tile */
function modeTile([mode, href, colour, picture, title, words]) {
  return el(
    "a.mode",
    { href, "data-colour": colour },
    el("span.mode-picture", null, icon(picture)),
    el("strong", null, title),
    el("small", null, words),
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
 */
const ongoing = (title, rows) =>
  rows?.length > 0 && el(".running", null, panel(title, el("ul.rows", null, rows)));

/** @param {Visit} visit */
export async function homeScreen({ signal, show }) {
  const [account, own] = [el(".contents"), el(".contents")];
  const [drawAccount, drawOwn] = [account, own].map(section);
  let hasSlowTables = false;
  async function load() {
    const [me, matches, rooms, heard] = await Promise.all([
      mine("/me"),
      mine(`/me/matches?status=playing&limit=${RUNNING_READ}`),
      mine(`/rooms?limit=${ROOMS_SHOWN}`),
      hearBack(),
    ]);
    drawAccount(me, () => accountLink(me));
    const running = matches?.results.filter((match) => !hasResigned(match)) ?? [];
    const waiting = running
      .filter(awaitsMe)
      .sort((one, other) => Date.parse(one.deadline) - Date.parse(other.deadline));
    const others = running.filter((match) => !awaitsMe(match)).slice(0, RUNNING_SHOWN);
    hasSlowTables = running.some(({ options }) => options.turn_hours > 0);
    drawOwn([waiting, others, rooms, heard], () => [
      newRulings(heard),
      ongoing("Your turn", waiting.map(matchRow)),
      ongoing("Still playing", others.map(matchRow)),
      ongoing("Your rooms", rooms?.results.map(roomRow)),
      ongoing("With the admins", waitingRows(heard)),
    ]);
  }
  await followingPlaces(load, signal);
  // What is on screen stays until the next try.
  const look = () => hasSlowTables && !document.hidden && load().catch(() => {});
  const looking = setInterval(
    () => (signal.aborted ? clearInterval(looking) : look()),
    SLOW_TABLES_MS,
  );
  const links = LINKS.map(([href, picture, words]) => el("a", { href }, icon(picture), words));
  const ways = el(
    ".stack",
    null,
    own,
    el("nav.modes", { "aria-label": "Modes" }, MODES.map(modeTile)),
    el("nav.links", { "aria-label": "More" }, links),
  );
  setTitle("");
  if (!signal.aborted) cover({ slowTables: true }, signal);
  show(el(".home", null, account, hero(), ways));
}
