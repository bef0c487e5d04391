// "Play on from here": starts a branch and opens it at the table.

import { whileWanted } from "../../shared/client/intent.js";
import { botDelay } from "../../shared/client/pace.js";
import { asPlayer } from "../../shared/client/player.js";
import { el } from "../../shared/render/dom.js";
import { LEVEL_NAMES, seatName } from "../../shared/render/sentences.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { form } from "../../shared/ui/forms.js";

/**
 * @import { Replay } from "./replay.js"
 * @param {string} label
 * @param {string} name
 * @param {(string | number)[][]} options
 * @param {string | number} chosen
 */

const choice = (label, name, options, chosen) =>
  el(
    "label.field",
    null,
    el("span", null, label),
    el(
      "select",
      { name },
      options.map(([value, words]) => el("option", { value, selected: value === chosen }, words)),
    ),
  );

/**
 * @param {Replay} replay
 * @param {number} seq
 * @param {number} usualSeat
 */
export function offerBranch(replay, seq, usualSeat) {
  replay.stop();
  const { reel, match } = replay;
  const [first, last] = reel.commandAt(seq);
  // Nothing follows the move that ended the match, so the offer is to make that move again.
  const isOver = reel.view(last).status !== "playing";
  const at = isOver ? first - 1 : last;
  const { round, turn, seats } = reel.view(at);
  const seatChoices = seats.map((_, seat) => [
    seat,
    seatName(seats, seat) + (seat === turn ? " (on turn)" : ""),
  ]);
  const where = isOver ? "just before the match ended" : `at this point in round ${round}`;

  /** @param {Record<string, string>} values */
  async function start({ seat, level }) {
    const isWanted = whileWanted();
    const branch = await asPlayer("POST", `/matches/${match.id}/branches`, {
      at,
      seat: Number(seat),
      level: /** @type {Api.Level} */ (level) || undefined,
      bot_delay_ms: botDelay(),
    });
    if (isWanted()) location.assign(`/#/match/${branch.id}`);
  }

  openDialog(
    "Play on from here",
    form(
      start,
      el(
        "p.muted",
        null,
        `Take a seat ${where}, and play against bots with the same hidden cards. It is practice, and this match stays as it is.`,
      ),
      choice("Your seat", "seat", seatChoices, usualSeat),
      choice("Bots", "level", [["", "As they were"], ...Object.entries(LEVEL_NAMES)], ""),
      el("button.btn.btn-gold", null, "Take the seat"),
    ),
  );
}
