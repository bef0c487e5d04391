// The home screen: one tap to play, the four modes, and the matches still running.

import { mine } from "../client/player.js";
import { cardFace } from "../render/cards.js";
import { el, fill, plural } from "../render/dom.js";
import { icon } from "../render/icons.js";
import { avatar } from "../render/seats.js";
import { LEVEL_NAMES, rulesetName } from "../render/sentences.js";
import { button } from "../ui/forms.js";
import { complain } from "../ui/notices.js";
import { panel } from "../ui/page.js";
import { setTitle } from "../ui/router.js";
import { lastChoice, lastMode, startAgainstBots } from "./starting.js";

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

export function homeScreen({ show }) {
  const account = el("a.btn.btn-small.account-link", { href: "#/account" }, icon("person"), "Sign in");
  const running = el(".running");
  const link = ([href, picture, words]) => el("a", { href }, icon(picture), words);
  setTitle("");
  show(
    el(
      ".home",
      null,
      account,
      hero(),
      el(
        ".stack",
        null,
        running,
        el("nav.modes", { "aria-label": "Modes" }, MODES.map(modeTile)),
        el("nav.links", { "aria-label": "More" }, LINKS.map(link)),
      ),
    ),
  );
}
