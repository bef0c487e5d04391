// What the rest of a Daily Match's field did: beside the move on the table, and in full in a tab.

import { asAnyone } from "../../shared/client/player.js";
import { whenMade } from "../../shared/client/waiting.js";
import { el, fill, plural } from "../../shared/render/dom.js";
import { isSameMove, moveName, moveToken } from "../../shared/render/moves.js";
import { linePath, percent, splitLines } from "../../shared/render/splits.js";
import { button } from "../../shared/ui/forms.js";
import { explain } from "../../shared/ui/notices.js";
import { glyphButton } from "../parts.js";
import { beyond } from "../reel.js";

/**
 * @import { Replay } from "./replay.js"
 * @param {Replay} replay
 */

export function createField(replay) {
  const strip = el(".field-strip", { role: "group", "aria-label": "What other players did here" });
  const [status, current] = [el("p.muted.small.grow", { role: "status" }), el(".stack")];
  const [earlier, later] = [-1, 1].map((way) =>
    glyphButton(way < 0 ? "up" : "down", `${way < 0 ? "Previous" : "Next"} disagreement`, () =>
      replay.go(neighbour(way) ?? replay.seq),
    ),
  );
  const analysis = { href: `/#/daily/${replay.match.daily}/analysis` };
  const root = el(
    ".panel-body.stack",
    null,
    el(".review-head", null, status, earlier, later),
    current,
    el("a.btn.btn-small", analysis, "The day’s analysis"),
  );
  /** @type {Map<number, Api.MatchSplit>} */
  let shared = new Map();
  /** @type {number[]} */
  let parted = [];
  /** @type {Api.MatchSplit | null | undefined} */
  let shown;

  /** @param {number} way */
  const neighbour = (way) => beyond(parted, replay.seq, way);

  /**
   * @param {Api.MatchSplit} split
   * @param {Api.SplitLine} line
   */
  function chip({ played, attempts }, line) {
    const label = `${moveName(line.move)}: ${line.attempts} of ${attempts}, and ${line.won} won the round`;
    return el(
      isSameMove(played, line.move) ? "a.field-line.is-played" : "a.field-line",
      { href: linePath(line), title: label, "aria-label": label },
      moveToken(line.move),
      percent(line.share),
      el("small", null, `${line.attempts}/${attempts}`),
    );
  }

  /** The choice about to be made, or else the one whose move is being shown. */
  function draw() {
    const [first] = replay.reel.commandAt(replay.seq);
    const split = shared.get(replay.seq) ?? shared.get(first - 1) ?? null;
    earlier.ariaDisabled = String(neighbour(-1) === undefined);
    later.ariaDisabled = String(neighbour(1) === undefined);
    strip.dataset.moment = split?.at === replay.seq ? "Others, next" : "Others";
    if (split === shown) return;
    shown = split;
    const absent = "Step to a choice that others shared, to see what they did.";
    fill(
      strip,
      split?.lines.map((line) => chip(split, line)) ?? el("small", null, "No shared choice here"),
    );
    fill(
      current,
      split
        ? [
            el(
              "h2",
              null,
              `Round ${split.round}: ${plural(split.attempts, "player")} faced this choice`,
            ),
            splitLines(split, "This match"),
          ]
        : shared.size > 0 && el("p.muted.small", null, absent),
    );
  }

  async function load() {
    strip.hidden = true;
    fill(current);
    if (!replay.isOpen)
      return fill(status, "Other players’ moves show once this match and its day have ended.");
    fill(status, "Reading the day’s attempts…");
    try {
      const made = await whenMade(() => asAnyone("GET", `/matches/${replay.match.id}/splits`));
      shared = new Map(made.splits.map((split) => [split.at, split]));
      parted = made.splits
        .filter(({ lines, played }) => lines.some(({ move }) => !isSameMove(played, move)))
        .map(({ at }) => at);
      fill(
        status,
        shared.size
          ? `${plural(made.attempts, "player")} finished this day. Some chose differently from this match ${plural(parted.length, "time")}.`
          : "No two of the day’s players met the same choice as this match.",
      );
      [strip.hidden, shown] = [!shared.size, undefined];
      draw();
    } catch (error) {
      fill(status, explain(error));
      fill(current, button("", load, "Try again"));
    }
  }

  replay.watch("match", load);
  replay.on("cursor", () => shared.size > 0 && draw());
  return { root, strip };
}
