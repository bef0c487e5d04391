// One seat's plate: who sits there, their cards and score, and what is happening to them.

import { cardBack, miniHand } from "./cards.js";
import { el, fill, letters, plural } from "./dom.js";
import { icon } from "./icons.js";
import { identityBadge, playerAt } from "./identity.js";
import { GIVING_UP_NAMES } from "./outcomes.js";
import { LEVEL_NAMES } from "./sentences.js";
import { theme } from "./theme.js";

const MOST_BACKS = 8;
const HUES = [268, 172, 18, 205, 328, 96, 42, 236, 352, 148];

/** @param {number} seat */
export const teamName = (seat) => (seat % 2 ? "Team B" : "Team A");

/**
 * A round badge: a robot for a bot, and otherwise the first letter of the name.
 * @param {{ name?: string, kind?: string }} person
 */
export function avatar({ name, kind }, seat = 0) {
  const face = kind === "bot" ? icon("bot") : letters(name || "?")[0].toUpperCase();
  return el("span.avatar", { "aria-hidden": true, "--hue": HUES[seat % HUES.length] }, face);
}

/**
 * @param {Api.View} view
 * @param {number} number
 */
function flag(view, number) {
  const seat = view.seats[number];
  if (view.voided) return null;
  if (seat.gave_up) return el("span.seat-flag", null, GIVING_UP_NAMES[seat.gave_up]);
  if (seat.outcome === "win") return el("span.seat-flag.is-gold", null, "Winner");
  if (view.status !== "playing") return null;
  if (view.turn === null && !seat.cards && view.last_round?.winner === number)
    return el("span.seat-flag.is-gold", null, "Went out");
  if (view.uncalled === number) return el("span.seat-flag.is-red", null, "Not called");
  if (view.hurried && view.turn === number) return el("span.seat-flag.is-red", null, "Hurried");
  if (seat.away) return el("span.seat-flag", null, "Away");
  const limit = view.options.forfeit_after;
  // The player's own is told in full above the table, where it covers no card.
  if (seat.missed && seat.cards > 1 && number !== view.seat)
    return el("span.seat-flag", null, `Missed ${seat.missed}${limit ? ` of ${limit}` : ""}`);
  // Not "Final Card!": a seat can come to one card by a swap, or be part-way through a catch.
  return seat.cards === 1 && el("span.seat-flag.is-gold", null, "Last card");
}

/** @param {number} count */
function backs(count) {
  const shown = Math.min(count, MOST_BACKS);
  const fanned = Array.from({ length: shown }, (_, index) =>
    el("span", { "--place": index - (shown - 1) / 2 }, cardBack()),
  );
  return el("span.seat-backs", null, fanned);
}

/** @param {number} number */
export function createSeat(number) {
  const root = el(".seat", { role: "group", "data-seat": number });
  let drawnAs = "";

  /**
   * `near` is the seat at the near edge, whose cards the hand shows instead.
   * @param {Api.View} view
   * @param {boolean} near
   */
  function draw(view, near) {
    const seat = view.seats[number];
    const name = seat.name ?? `Seat ${number}`;
    const onTurn = view.turn === number;
    const badge = flag(view, number);
    const looks = JSON.stringify([
      seat,
      near,
      onTurn,
      badge?.textContent,
      view.options.teams,
      theme(),
    ]);
    if (looks === drawnAs) return;
    drawnAs = looks;

    root.classList.toggle("on-turn", onTurn);
    root.classList.toggle("is-away", seat.away);
    root.classList.toggle("is-open", Boolean(seat.hand) && !near);
    root.setAttribute("aria-label", onTurn ? `${name}, on turn` : name);
    const role = view.options.teams ? teamName(number) : LEVEL_NAMES[seat.level];
    fill(
      root,
      el(
        "span.seat-face",
        null,
        !near && !seat.hand && backs(seat.cards),
        avatar({ name, kind: seat.away ? "bot" : seat.kind }, number),
        identityBadge(playerAt(view.seats, number)),
        el(
          "span.seat-count",
          { role: "img", "aria-label": plural(seat.cards, "card") },
          seat.cards,
        ),
      ),
      el(
        "span.seat-text",
        { "data-team": view.options.teams ? number % 2 : null },
        el("bdi.seat-name", { title: name }, name),
        el(
          "span.seat-score",
          null,
          `${seat.score} pts`,
          role && el(view.options.teams ? "span.seat-team" : "span.seat-level", null, role),
        ),
        badge,
      ),
      !near && seat.hand && miniHand(seat.hand),
    );
  }

  return { root, draw };
}
