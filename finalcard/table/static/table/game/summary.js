// The end of a round or of the match: who won, everyone's last cards, and the scores.

import { miniHand } from "../../shared/render/cards.js";
import { el, listed, plural, sentences } from "../../shared/render/dom.js";
import { duration } from "../../shared/render/durations.js";
import { icon } from "../../shared/render/icons.js";
import { playerAt, tags, whilePlaying } from "../../shared/render/identity.js";
import { motionIsWelcome } from "../../shared/render/motion.js";
import {
  explanation,
  GIVING_UP_NAMES,
  headline,
  standInShare,
  whyPlayGoesOn,
} from "../../shared/render/outcomes.js";
import { avatar, teamName } from "../../shared/render/seats.js";
import { winnerName } from "../../shared/render/sentences.js";
import { COLOURS } from "../../shared/render/theme.js";
import { appealButton } from "../../shared/ui/appealing.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { button } from "../../shared/ui/forms.js";
import { whileOpen } from "../../shared/ui/live.js";
import { shareButton } from "../screens/sharing.js";
import { playersButton } from "../social/inviting.js";
import { secondsLeft } from "./clock.js";
import { dailyResult } from "./daily-result.js";
import { fairnessNote } from "./fairness.js";
import { matchAgainstOriginal, roundAgainstOriginal, wayBack } from "./playing-on.js";
import { ratingNote, unrankedNote } from "./ranking.js";
import { hasResigned } from "./session.js";
import { playSound } from "./sounds.js";

/** @import { Sequel } from "./sequel.js" */

const SECONDS_KEPT_FOR_THE_TURN = 10;

function confetti() {
  const piece = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    el("i", {
      "data-colour": COLOURS[index % COLOURS.length],
      "--x": `${Math.random() * 100}%`,
      "--wait": `${Math.random() * 0.9}s`,
      "--spin": `${Math.random() * 900 - 450}deg`,
    });
  return (
    motionIsWelcome() && el(".confetti", { "aria-hidden": true }, Array.from({ length: 36 }, piece))
  );
}

/**
 * @param {Api.View} view
 * @param {number[]} winners
 * @param {number | null} me
 */
function winnersWin(view, winners, me) {
  if (winners.includes(me) && !hasResigned(view))
    return winners.length > 1 ? "Your team wins" : "You win";
  return `${listed(winners.map((seat) => winnerName(view.seats, seat)))} ${winners.length > 1 ? "win" : "wins"}`;
}

/**
 * @param {Api.View} view
 * @param {Api.View["last_round"]} round
 */
function scores(view, round) {
  const target = view.options.target_score;
  const own = view.my_seats.length === 1 && view.my_seats[0];
  /** @param {[number, Api.View["seats"][number]]} entry */
  const row = ([number, seat]) => {
    const scored = round?.winners.includes(number);
    const won = view.ending ? seat.outcome === "win" : scored;
    const hand = round?.hands[number];
    return el(
      `li.score${won ? ".is-winner" : ""}${number === own ? ".is-mine" : ""}`,
      { "--share": target ? Math.min(1, seat.score / target) : 0 },
      avatar(seat, number),
      el(
        ".grow",
        null,
        el("bdi.score-name", null, seat.name),
        tags(playerAt(view.seats, number), whilePlaying(view)),
        seat.gave_up && el("span.muted.small", null, ` ${GIVING_UP_NAMES[seat.gave_up]}`),
        view.options.teams && el("span.muted.small", null, ` ${teamName(number)}`),
        view.ending && standInShare(seat) && el("p.muted.small", null, standInShare(seat)),
        hand && (hand.length ? miniHand(hand) : el("p.muted.small", null, "Went out")),
      ),
      scored && el("span.chip.chip-gold", null, `+${round.points}`),
      el(
        "strong.score-total",
        null,
        seat.score,
        el("span.visually-hidden", null, " points in all"),
      ),
    );
  };
  // A forfeit can be won with fewer points, and a seat that was given up can have the most.
  /** @param {Api.SeatView} seat */
  const hasWon = (seat) => Number(seat.outcome === "win");
  const ranked = [...view.seats.entries()].sort(
    ([, one], [, other]) => hasWon(other) - hasWon(one) || other.score - one.score,
  );
  return el("ol.scores", { tabindex: 0, "aria-label": "Hands and scores" }, ranked.map(row));
}

/**
 * @param {string} title
 * @param {string} words
 * @param {Api.View} view
 * @param {Api.View["last_round"]} round
 * @param {boolean} isWin
 * @param {Dom.Child} actions
 */
function open(title, words, view, round, isWin, actions) {
  const medal = el(
    isWin ? ".medal.is-gold" : ".medal",
    null,
    icon(view.status === "playing" ? "crown" : "trophy"),
  );
  const content = [
    el("p.muted.centred", null, words),
    scores(view, round),
    actions,
    isWin && confetti(),
  ];
  playSound(isWin ? "win" : "lose");
  return openDialog(title, content, { kind: "summary", above: medal });
}

/**
 * With nobody in particular at the screen, as in Pass and Play, any win is worth a cheer.
 * @param {Api.View} view
 * @param {number[]} winners
 * @param {number | null} me
 */
const cheers = (view, winners, me) =>
  !hasResigned(view) && (me === null ? winners.length > 0 : winners.includes(me));

/**
 * The next round does not wait for its summary to be closed. So `noteTurn` shows when the player is
 * awaited, with their clock, and closes the summary while there is still time to move.
 * @param {Api.View} view
 * @param {number | null} me
 */
export function showRound(view, me, { wasAskedFor = false } = {}) {
  const [awaited, clock] = [el("span", { role: "status" }), el("span", { role: "timer" })];
  const round = view.last_round;
  const next = button(".btn-gold", () => dialog.close(), "Next round");
  const how = round.blocked
    ? "Nobody could move, so the lightest hand scores"
    : "The cards left are worth";
  const target = view.options.target_score;
  const words = sentences(
    `${how} ${plural(round.points, "point")}.`,
    whyPlayGoesOn(view) || (target > 0 && `First to ${target} wins.`),
  );
  const title = `${winnersWin(view, round.winners, me)} round ${round.round}`;
  const dialog = open(title, words, view, round, cheers(view, round.winners, me), [
    roundAgainstOriginal(view),
    el(".actions", null, el("p.your-turn", null, awaited, clock), next),
  ]);
  next.focus({ preventScroll: true });

  /** @param {Api.View | null} now The view, if it is waiting for the player. */
  function noteTurn(now) {
    const left = now && secondsLeft(now);
    const words = now ? "The next round has begun, and it is your turn." : "";
    if (awaited.textContent !== words) awaited.textContent = words;
    clock.textContent = left === null ? "" : ` ${duration(left)} left.`;
    if (!wasAskedFor && left !== null && left <= SECONDS_KEPT_FOR_THE_TURN) dialog.close();
  }
  return { dialog, noteTurn };
}

/**
 * A match shows its seed once it is open, and only then can it be reviewed.
 * @param {Api.View} view
 * @param {number | null} me
 */
function retryLink({ id, seed, my_seats: held }, me) {
  const href = `/replays/${id}/retry${held.includes(me) ? `?seat=${me}` : ""}`;
  return seed && held.length > 0 && el("a.btn", { href }, icon("bolt"), "Retry my mistakes");
}

/**
 * @param {Api.View} view
 * @param {number | null} me
 * @param {Sequel} sequel
 * @param {HTMLElement} recap
 */
export function showEnd(view, me, sequel, recap) {
  const isWin = view.seats.some(
    ({ outcome }, seat) => outcome === "win" && [null, seat].includes(me),
  );
  const words = sentences(
    explanation(view, me),
    view.practice && "Practice counts towards no record.",
  );
  const lastRound = view.last_round?.round === view.round ? view.last_round : null;
  const [again, home] = [sequel.again(), sequel.home()];
  const actions = el(
    ".actions",
    null,
    again.root,
    shareButton(view),
    wayBack(view),
    retryLink(view, me),
    el("a.btn", { href: `/replays/${view.id}` }, icon("play"), "Watch the replay"),
    view.daily &&
      view.practice &&
      view.my_seats.length > 0 &&
      el("a.btn", { href: `/replays/compare?a=${view.id}` }, icon("chart"), "Compare"),
    view.voided &&
      view.my_seats.length > 0 &&
      appealButton({ against: "voided", match: view.id }, ""),
    playersButton(view),
    sequel.toChat(() => dialog.close()),
    home.root,
  );
  const meaning = [ratingNote(view), dailyResult(view), matchAgainstOriginal(view)];
  const below = [meaning, actions, recap, unrankedNote(view), fairnessNote(view)];
  const dialog = open(headline(view, me), words, view, lastRound, isWin, below);
  for (const part of [again, home]) whileOpen(dialog, sequel.changes, part.draw);
  /** @type {HTMLElement} */ (actions.querySelector(".btn")).focus({ preventScroll: true });
  return dialog;
}
