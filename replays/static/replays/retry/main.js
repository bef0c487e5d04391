// The pages at /replays/ID/retry?seat=N, for a seat's mistakes, and /replays/retry?day=DATE.

import { Problem } from "../../shared/client/api.js";
import { asAnyone } from "../../shared/client/player.js";
import { awaited } from "../../shared/client/readiness.js";
import { el } from "../../shared/render/dom.js";
import { seatName } from "../../shared/render/sentences.js";
import { REVIEWING } from "../judging.js";
import { homeLink, mainSeat, replayPath, showFailure, showNotice } from "../parts.js";
import { mistakesOf, splitsOf } from "./puzzles.js";
import { showRetry } from "./screen.js";

const asked = new URLSearchParams(location.search);

/**
 * @param {import("../parts.js").Glyph} picture
 * @param {string} title
 * @param {string} words
 * @param {...Dom.Child} ways
 */
const say = (picture, title, words, ...ways) =>
  showNotice(picture, title, el("p.muted", null, words), ways, homeLink());

const waiting = () => el("progress", { "aria-label": "Working" });

/** @param {string} id */
async function retryMatch(id) {
  const match = await asAnyone("GET", `/matches/${id}`);
  if (match.seed === null) {
    const when = match.daily
      ? "Everyone plays the same deal today, so this opens once the match and the day have ended."
      : "A match’s mistakes can be retried once it has ended.";
    return say("lock", "Not just yet", when);
  }
  const wanted = Number.parseInt(asked.get("seat"), 10);
  const seat = match.seats[wanted] ? wanted : mainSeat(match);
  const own = String(match.my_seats) === String(seat);
  const home = replayPath(id, { review: seat });
  say("cards", "Looking for mistakes", REVIEWING, waiting());
  const puzzles = await mistakesOf(match, seat);
  const name = seatName(match.seats, seat);
  if (!puzzles.length) {
    const why = `The review found no move clearly better than those that ${own ? "you" : name} chose.`;
    const review = el("a.btn.btn-gold", { href: home }, "See the review");
    return say("trophy", "No mistakes to retry", why, review);
  }
  const title = own ? "Retry my mistakes" : `${name}’s mistakes`;
  showRetry(puzzles, { title, home, homeName: "See the review", own });
}

/** @param {string} day */
async function retryDay(day) {
  const daily = el("a.btn.btn-gold", { href: "/#/daily" }, "Go to the Daily Match");
  const noSuchDay = () => say("help", "There is no such day", "Choose a past day instead.", daily);
  if (!/^\d{4}-\d\d-\d\d$/.test(day)) return noSuchDay();
  const [home, homeName] = [`/#/daily/${day}/analysis`, "The day’s analysis"];
  say(
    "cards",
    "Reading the day",
    "Looking for the decisions that players disagreed on.",
    waiting(),
  );
  try {
    const puzzles = await splitsOf(day);
    if (puzzles.length)
      return showRetry(puzzles, { title: "Where players split", home, homeName, own: true });
  } catch (error) {
    if (error instanceof Problem && [400, 404].includes(error.status)) return noSuchDay();
    throw error;
  }
  const analysis = el("a.btn.btn-gold", { href: home }, homeName);
  say("cards", "Nothing to retry", "No two players chose differently in one position.", analysis);
}

const id = /^\/replays\/([0-9a-f-]{36})/.exec(location.pathname)?.[1];
awaited(id ? retryMatch(id) : retryDay(asked.get("day") ?? "")).catch(showFailure);
