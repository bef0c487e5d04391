// Starts each kind of match, and remembers the last choice made for it.

import { request } from "../../shared/client/api.js";
import { asPlayer } from "../../shared/client/player.js";
import { read, write } from "../../shared/client/saved.js";
import { go } from "../../shared/ui/router.js";
import { botDelay } from "./settings.js";

const FIRST_CHOICES = {
  bots: { ruleset: "final_card", size: 4, level: "smart", options: {} },
  pass_and_play: { ruleset: "final_card", size: 2, names: [], options: {} },
  room: { ruleset: "final_card", size: 4, level: "smart", options: {} },
};

export const lastMode = () => read("mode", null);
export const lastChoice = (mode) => ({ ...FIRST_CHOICES[mode], ...read(`choice.${mode}`, {}) });

export function remember(mode, choice) {
  write("mode", mode);
  if (choice) write(`choice.${mode}`, choice);
  const { level, size, ruleset } = choice ?? {};
  const preferences = { mode, bot_level: level, player_count: size, ruleset };
  // This copy only serves other devices, so failing to store it is not worth an interruption.
  request("PATCH", "/me", { preferences }, { retry: false }).catch(() => {});
}

/** Takes up the last choice that an account made, on whichever device. */
export function adoptPreferences({ mode, bot_level: level, player_count: size, ruleset }) {
  write("mode", mode);
  if (!Object.hasOwn(FIRST_CHOICES, mode) || !size || !ruleset) return;
  const last = lastChoice(mode);
  const options = last.size === size && last.ruleset === ruleset ? last.options : {};
  write(`choice.${mode}`, { ...last, size, ruleset, options, level: level ?? last.level });
}

async function startMatch(ruleset, options, seats) {
  const view = await asPlayer("POST", "/matches", {
    ruleset,
    options,
    seats,
    bot_delay_ms: botDelay(),
  });
  go(`/match/${view.id}`);
}

export async function startAgainstBots(choice) {
  const bots = Array(choice.size - 1).fill({ kind: "bot", level: choice.level });
  await startMatch(choice.ruleset, choice.options, [{ kind: "human" }, ...bots]);
  remember("bots", choice);
}

export async function startPassAndPlay(choice) {
  const person = (_, seat) => ({
    kind: "human",
    name: choice.names[seat]?.trim() || `Player ${seat + 1}`,
  });
  await startMatch(choice.ruleset, choice.options, Array.from({ length: choice.size }, person));
  remember("pass_and_play", choice);
}

export async function startDaily(date) {
  const view = await asPlayer("POST", `/daily/${date}/matches`, { bot_delay_ms: botDelay() });
  remember("daily");
  go(`/match/${view.id}`);
}

/** A new deal for the same table. */
export function startAgain({ ruleset, options, seats, my_seats: held }) {
  const like = ({ kind, level, name }) =>
    kind === "bot" ? { kind, level } : { kind, name: held.length > 1 ? name : undefined };
  return startMatch(ruleset, options, seats.map(like));
}
