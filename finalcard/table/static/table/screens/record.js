// The player's record: level and XP, totals, today's challenges and the match history.

import { mine } from "../../shared/client/player.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { avatar } from "../../shared/render/seats.js";
import { inTheme } from "../../shared/render/theme.js";
import { page, pagedRows, panel, timeUntil } from "../../shared/ui/page.js";
import { matchRow } from "./people.js";

const TOTALS = {
  played: "Played",
  wins: "Won",
  draws: "Drawn",
  losses: "Lost",
  rounds_won: "Rounds won",
  best_round: "Best round",
  daily_wins: "Daily Match wins",
};

const signUp = (words) =>
  el(
    ".row",
    null,
    el("p.muted.small.grow", null, words),
    el("a.btn.btn-gold.btn-small", { href: "#/account" }, "Sign up"),
  );

function profile(me) {
  const [earned, needed] = [me.xp - me.level_xp, me.next_level_xp - me.level_xp];
  const about = `${me.username ? "" : "Guest · "}Level ${me.level} · ${me.xp} XP`;
  const total = ([name, label]) =>
    el("div", null, el("dt", null, label), el("dd", null, me.record[name]));
  return panel(
    null,
    el(
      ".row.profile",
      null,
      avatar(me),
      el(".grow", null, el("h2", null, el("bdi", null, me.name)), el("p.muted", null, about)),
    ),
    el(
      "div",
      null,
      el("progress", { value: earned, max: needed, "aria-label": "Progress to the next level" }),
      el("p.muted.small", null, `${needed - earned} XP to level ${me.level + 1}`),
    ),
    el("dl.totals", null, Object.entries(TOTALS).map(total)),
    !me.username && signUp("Sign up to keep this record on any device, and join the leaderboard."),
  );
}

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

export async function recordScreen({ show }) {
  const [me, challenges, history] = await Promise.all(
    ["/me", "/me/challenges", "/me/matches?limit=10"].map(mine),
  );
  if (!me) {
    const play = el(
      ".actions",
      null,
      el("a.btn.btn-gold", { href: "#/bots" }, "Play a match"),
      el("a.btn", { href: "#/account" }, "Sign in"),
    );
    return show(
      page(
        "Your record",
        panel(
          null,
          el(
            "p.empty",
            null,
            "Your wins, history and challenges appear here once you have played.",
          ),
          play,
        ),
      ),
    );
  }
  const today = panel(
    "Today’s challenges",
    el("ul.rows", null, challenges.results.map(challengeRow)),
    el(
      "p.muted.small",
      null,
      `New ones in ${timeUntil(challenges.ends_at)}. Practice and Pass and Play do not count.`,
    ),
  );
  const matches = panel("History", pagedRows(history, mine, matchRow, "No matches yet."));
  show(
    page("Your record", el(".columns", null, el(".stack", null, profile(me), today), matches), {
      wide: true,
    }),
  );
}
