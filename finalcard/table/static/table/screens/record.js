// The player's record: level and XP, totals, today's challenges and the match history.

import { request } from "../../shared/client/api.js";
import { mine } from "../../shared/client/player.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { wasSignedOut } from "../../shared/client/signed-out.js";
import { afterMidnight } from "../../shared/client/waiting.js";
import { el, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { profileLink } from "../../shared/render/identity.js";
import { avatar } from "../../shared/render/seats.js";
import { inTheme } from "../../shared/render/theme.js";
import { countdown, page, pagedRows, panel } from "../../shared/ui/page.js";
import { reload } from "../../shared/ui/router.js";
import { ratingRow } from "../players/ratings.js";
import { matchRow } from "./people.js";
import { allDealings, hearBack, newRulings } from "./rulings.js";

/** @import { Visit } from "../../shared/ui/router.js" */

const TOTALS = {
  played: "Played",
  wins: "Won",
  draws: "Drawn",
  losses: "Lost",
  rounds_won: "Rounds won",
  best_round: "Best round",
  daily_wins: "Daily Match wins",
};

/** @param {string} words */
const signUp = (words) =>
  el(
    ".row",
    null,
    el("p.muted.small.grow", null, words),
    el("a.btn.btn-gold.btn-small", { href: "#/account" }, "Sign up"),
  );

/** @param {Api.PlayerRecord} record */
export function totals(record) {
  const names = /** @type {(keyof typeof TOTALS)[]} */ (Object.keys(TOTALS));
  /** @param {keyof typeof TOTALS} name */
  const total = (name) =>
    el("div", null, el("dt", null, TOTALS[name]), el("dd", null, record[name]));
  return el("dl.totals", null, names.map(total));
}

/** @param {Api.Profile} me */
function profile(me) {
  const [earned, needed] = [me.xp - me.level_xp, me.next_level_xp - me.level_xp];
  const about = `${me.username ? "" : "Guest · "}Level ${me.level} · ${me.xp} XP`;
  const helped = me.record.stand_in_wins;
  return panel(
    null,
    el(
      ".row.profile",
      null,
      avatar({ name: me.name }),
      el(".grow", null, el("h2", null, el("bdi", null, me.name)), el("p.muted", null, about)),
    ),
    el(
      "div",
      null,
      el("progress", { value: earned, max: needed, "aria-label": "Progress to the next level" }),
      el("p.muted.small", null, `${needed - earned} XP to level ${me.level + 1}`),
    ),
    totals(me.record),
    helped > 0 &&
      el(
        "p.muted.small",
        null,
        `A stand-in made over a quarter of your moves in ${plural(helped, "win")}.`,
      ),
    Object.entries(me.ratings).map(([pool, rated]) => ratingRow(pool, rated)),
    me.username && el("p.small", null, profileLink(me, "Your public page")),
    !me.username &&
      signUp("Only this browser knows you. Sign up, or save a recovery code, to keep this record."),
  );
}

/** @param {Api.DailyChallenge} challenge */
function challengeRow({ title, goal, progress, done, xp }) {
  return el(
    "li.challenge",
    null,
    el(
      ".grow",
      null,
      el("strong", null, inTheme(title)),
      el("progress", { value: progress, max: goal, "aria-label": inTheme(title) }),
      el("small", null, done ? "Done" : `${progress} of ${goal}`),
    ),
    el(done ? "span.chip.chip-good" : "span.chip", null, done && icon("check"), `${xp} XP`),
  );
}

const openFile = () => el("a.small.centred", { href: "/replays/" }, "Open an exported match");

function noRecord() {
  const words = wasSignedOut()
    ? "Your record is with your account. Sign in to see it."
    : "Your wins, history and challenges appear here once you have played.";
  const play = el(
    ".actions",
    null,
    el("a.btn.btn-gold", { href: "#/bots" }, "Play a match"),
    el("a.btn", { href: "#/account" }, "Sign in"),
  );
  return panel(null, el("p.empty", null, words), !wasSignedOut() && play, openFile());
}

/** @param {Visit} visit */
export async function recordScreen({ show, signal }) {
  watchOtherTabs("token", reload, signal);
  const [me, challenges, history, heard, rulings] = await Promise.all([
    mine("/me"),
    mine("/me/challenges"),
    mine("/me/matches?limit=10"),
    hearBack(),
    mine("/me/rulings?limit=3"),
  ]);
  if (!(me && challenges && history)) return show(page("Your record", noRecord()));
  afterMidnight(challenges.ends_at, reload, signal);
  const today = panel(
    "Today’s challenges",
    el("ul.rows", null, challenges.results.map(challengeRow)),
    el("p.muted.small", null, [
      "New ones in ",
      countdown(challenges.ends_at),
      ". Only ranked matches count.",
    ]),
  );
  const matches = panel(
    "History",
    pagedRows(history, (path) => request("GET", path), matchRow, "No matches yet."),
    openFile(),
  );
  const columns = el(
    ".columns",
    null,
    el(".stack", null, profile(me), today),
    el(".stack", null, matches, allDealings(heard, rulings)),
  );
  show(page("Your record", [newRulings(heard), columns], { wide: true }));
}
