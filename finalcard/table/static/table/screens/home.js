// The home screen: one tap to play, the four modes, and the matches still running.

import { mine } from "../../shared/client/player.js";
import { cardFace } from "../../shared/render/cards.js";
import { el, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { avatar } from "../../shared/render/seats.js";
import { LEVEL_NAMES, rulesetName } from "../../shared/render/sentences.js";
import { button } from "../../shared/ui/forms.js";
import { panel } from "../../shared/ui/page.js";
import { setTitle } from "../../shared/ui/router.js";
import { matchRow } from "./people.js";
import { lastChoice, lastMode, startAgainstBots } from "./starting.js";

const RUNNING_SHOWN = 2; // the record lists them all
const FAN = ["violet-reverse", "crimson-draw2", "ocean-skip", "wild", "gold-1"];

const MODES = [
  ["bots", "#/bots", "violet", "bot", "Vs Bots", "Take on Nova, Rex and Ivy"],
  ["room", "#/rooms", "crimson", "people", "Friends", "A private room for up to ten"],
  ["daily", "#/daily", "gold", "calendar", "Daily Match", "The same deal for everyone"],
  ["pass_and_play", "#/pass", "ocean", "phone", "Pass and Play", "Two to four on one device"],
];

const LINKS = [
  ["#/record", "chart", "Record"],
  ["#/leaderboard", "trophy", "Leaderboard"],
  ["#/help", "help", "How to play"],
  ["#/settings", "sliders", "Settings"],
];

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

function accountLink(me) {
  const content = me?.username
    ? [avatar(me), el("bdi", null, me.name), el("span.chip.chip-gold", null, `Level ${me.level}`)]
    : [icon("person"), "Sign in"];
  return el("a.btn.btn-small.account-link", { href: "#/account" }, content);
}

export async function homeScreen({ show }) {
  const running = `/me/matches?status=playing&limit=${RUNNING_SHOWN}`;
  const [me, matches] = await Promise.all([mine("/me"), mine(running)]);
  const link = ([href, picture, words]) => el("a", { href }, icon(picture), words);
  setTitle("");
  show(
    el(
      ".home",
      null,
      accountLink(me),
      hero(),
      el(
        ".stack",
        null,
        matches?.results.length > 0 &&
          el(
            ".running",
            null,
            panel("Still playing", el("ul.rows", null, matches.results.map(matchRow))),
          ),
        el("nav.modes", { "aria-label": "Modes" }, MODES.map(modeTile)),
        el("nav.links", { "aria-label": "More" }, LINKS.map(link)),
      ),
    ),
  );
}
