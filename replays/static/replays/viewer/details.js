// The match's details: its rounds, its options, where it came from and the reader's disputes.

import { el, fill, listed, plural } from "../../shared/render/dom.js";
import { duration, missedTurns } from "../../shared/render/durations.js";
import { explanation, headline, standInShares } from "../../shared/render/outcomes.js";
import { rulesetName, winnerName } from "../../shared/render/sentences.js";
import { button } from "../../shared/ui/forms.js";
import { subjectsAt } from "../../shared/ui/reporting.js";
import { counted, glyph, replayPath } from "../parts.js";
import { countUpTo } from "../reel.js";
import { createDisputeList, reportMatch } from "./disputes.js";

/**
 * * @import { Glyph } from "../parts.js"
 * @import { Replay } from "./replay.js"
 * @param {Replay} replay
 */

function roundRows(replay) {
  const { reel } = replay;
  return reel.deals.map((dealt, index) => {
    const [, last] = reel.roundAt(dealt);
    const { last_round: result, seats, status } = reel.view(last);
    const hasEnded = result?.round === index + 1;
    const unfinished = status === "playing" ? "Not over" : "Not finished";
    const outcome = hasEnded
      ? `${listed(result.winners.map((seat) => winnerName(seats, seat)))} scored ${result.points}`
      : unfinished;
    const words = el(
      "span.grow",
      null,
      el("strong", null, `Round ${index + 1}`),
      el("small", null, outcome),
    );
    const open = { type: "button", onclick: () => replay.go(reel.stops.round[index]) };
    return el(
      "li",
      null,
      el(
        "button.costly",
        open,
        words,
        el(
          "span.muted.small",
          null,
          plural(countUpTo(reel.commands, last) - countUpTo(reel.commands, dealt), "move"),
        ),
      ),
    );
  });
}

/** @param {Replay} replay */
function result({ match }) {
  if (match.voided)
    return el("p.error", null, "An admin voided this match, so it counts as a draw for all.");
  const shares = standInShares(match).map((share) => el("p.muted.small", null, share));
  const told = match.ending && [el("h2", null, headline(match)), el("p", null, explanation(match))];
  return (told || shares.length > 0) && el("div", null, told, shares);
}

/** @param {Replay} replay */
function facts({ match }) {
  const {
    target_score: target,
    turn_seconds: seconds,
    turn_hours: hours,
    forfeit_after: misses,
    call,
    ...switches
  } = match.options;
  /** @param {string} name */
  const spoken = (name) => (name === "seven_zero" ? "7-0" : name.replaceAll("_", " "));
  const pairs = {
    Rules: `${rulesetName(match.ruleset)}, ${target ? `to ${counted(target)}` : "one round"}`,
    Options:
      listed(
        Object.entries(switches)
          .filter(([, isOn]) => isOn)
          .map(([name]) => spoken(name)),
      ) || "none",
    "The call": spoken(call),
    "Turn timer": hours ? plural(hours, "hour") : seconds ? duration(seconds) : "off",
    Forfeit: misses && `for missing ${missedTurns(misses)}`,
    Id: el("code.hex", null, match.id),
    "Seed hash": el("code.hex", null, match.seed_hash),
    Seed: match.seed && el("code.hex", null, match.seed),
  };
  const rows = Object.entries(pairs).filter(([, value]) => value);
  return el(
    "dl.pairs.small",
    null,
    rows.map(([name, value]) => [el("dt", null, name), el("dd", null, value)]),
  );
}

/** @param {Replay} replay */
function links(replay) {
  const { match, source } = replay;
  /**
   * @param {string} href
   * @param {Glyph} picture
   * @param {string} words
   */
  const link = (href, picture, words) => el("a.btn.btn-small", { href }, glyph(picture), words);
  const parent = source.isStored && match.parent;
  return el(
    ".actions",
    null,
    source.isStored &&
      match.status === "playing" &&
      link(`/#/match/${match.id}`, "cards", "Go to the table"),
    parent &&
      link(replayPath(parent.match, { at: parent.at }), "fork", "Where it left the original"),
    parent &&
      link(
        replayPath("compare", { a: match.id, b: parent.match }),
        "chart",
        "Compare with the original",
      ),
    source.isStored &&
      match.daily &&
      link(replayPath("compare", { a: match.id }), "chart", "Compare with another attempt"),
    source.isStored &&
      subjectsAt(match).length > 0 &&
      button(".btn-small", () => reportMatch(replay), glyph("flag"), "Make a report"),
    link("/replays/", "file", "Open an exported file"),
  );
}

/** @param {Replay} replay */
export function createDetails(replay) {
  const disputes = createDisputeList(replay);
  const about = el(".stack");
  const root = el(".panel-body.stack", null, disputes.root, about);
  const draw = () =>
    fill(
      about,
      result(replay),
      el("div", null, el("h2", null, "Rounds"), el("ol.costliest", null, roundRows(replay))),
      facts(replay),
      links(replay),
    );
  replay.on("match reel", () => root.hidden || root.contains(document.activeElement) || draw());
  function onShow() {
    draw();
    disputes.refresh();
  }
  return { root, onShow };
}
