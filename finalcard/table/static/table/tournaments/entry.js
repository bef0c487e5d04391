// The visitor's own part in a tournament: entering, checking in, and going to the table.

import { request } from "../../shared/client/api.js";
import { mine, setName } from "../../shared/client/player.js";
import { newEntropy } from "../../shared/proof/kept.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { button, form, nameField } from "../../shared/ui/forms.js";
import { whenWas } from "../../shared/ui/page.js";
import { go, reload } from "../../shared/ui/router.js";

const OUT = {
  left: "You have left this tournament.",
  removed: "You have been removed from this tournament.",
  absent: "You are out, since you were away for too long or too often.",
};
const LEAVING = "You forfeit every match that you have not finished, and cannot come back.";

/**
 * @param {Api.Tournament} tournament
 * @param {Api.Profile | null} player
 */
function entrance({ id, standings, places }, player) {
  if (standings.length >= places) return el("p.waiting", null, "It is full.");
  /** @param {Record<string, string>} typed */
  async function enter({ name }) {
    await setName(name, player);
    await request("POST", `/tournaments/${id}/join`, { check_in: true, entropy: newEntropy() });
    reload();
  }
  return form(enter, nameField(player?.name), el("button.btn.btn-gold", null, "Enter"));
}

/**
 * @param {Api.Tournament} tournament
 * @param {() => unknown} changed
 */
function nextStep({ id, status, stopped, matches, standings, me, my_matches: [match] }, changed) {
  /** @param {string} words */
  const waiting = (words) => el("p.waiting", null, words);
  if (status === "open")
    return waiting(
      me.check_in
        ? "You are in. When it starts, you will have at least 15 minutes to come here and say that you are ready."
        : "You are in.",
    );
  if (match && !me.program)
    return el("a.btn.btn-gold", { href: `#/match/${match}` }, "Go to the table");
  if (me.state === "awaited") {
    const ready = () => request("POST", `/tournaments/${id}/ready`).then(changed);
    return [
      el("p", null, `Say that you are here by ${whenWas(me.awaited_until)}, or you are out.`),
      button(".btn-gold", ready, icon("check"), "I am ready"),
    ];
  }
  if (stopped) return waiting("No more matches will be dealt.");
  if (standings.find(({ entrant }) => entrant === me.entrant).played >= matches)
    return waiting("You have played all your matches. Others are still playing.");
  return waiting(
    me.program
      ? "Your program is being dealt its matches."
      : "Keep this page open. It takes you to your next match when your rivals are ready.",
  );
}

/**
 * Null if there is nothing to say or do.
 * @param {Api.Tournament} tournament
 * @param {Api.Profile | null} player
 * @param {() => unknown} changed
 */
export function ownEntry(tournament, player, changed) {
  const { id, status, me } = tournament;
  if (!me) return status === "open" ? entrance(tournament, player) : null;
  if (me.state in OUT) return el("p", null, OUT[/** @type {keyof OUT} */ (me.state)]);
  if (status === "finished") return null;
  async function leave() {
    if (status !== "open" && !(await confirmed("Leave for good?", LEAVING, "Leave"))) return;
    await request("POST", `/tournaments/${id}/leave`);
    await changed();
  }
  return [nextStep(tournament, changed), button(".btn-small.btn-quiet", leave, "Withdraw")];
}

/**
 * The player's tournament that a match is part of. Its rules rule most matches out.
 * @param {Api.View} view
 */
export async function tournamentOf({ id, options, my_seats: held }) {
  if (!options.forfeit_after || held.length !== 1) return null;
  return (await mine(`/me/tournaments?match=${id}`))?.results[0] ?? null;
}

/**
 * What follows one of its matches. It says nothing of a next one, since there may be none.
 * @param {Api.TournamentSummary} tournament
 */
export function backToTournament({ id }) {
  return button(
    ".btn-gold",
    () => go(`/tournament/${id}`),
    icon("trophy"),
    "Back to the tournament",
  );
}
