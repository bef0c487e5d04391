// Starts each kind of match, and remembers the last choice made for it.

import { request } from "../../shared/client/api.js";
import { whileWanted } from "../../shared/client/intent.js";
import { botDelay } from "../../shared/client/pace.js";
import { asPlayer } from "../../shared/client/player.js";
import { read, write } from "../../shared/client/saved.js";
import { keep, newEntropy } from "../../shared/proof/kept.js";
import { go } from "../../shared/ui/router.js";
import { rulesets } from "./options.js";

/** @import { Choice } from "./options.js" */

/** @type {Record<string, Choice>} */
const FIRST_CHOICES = {
  bots: { ruleset: "final_card", size: 4, level: "smart", options: {} },
  pass_and_play: { ruleset: "final_card", size: 2, names: [], options: {} },
  room: { ruleset: "final_card", size: 4, level: "smart", options: {} },
};

export const lastMode = () => read("mode", null);
/**
 * @param {string} mode
 * @returns {Choice}
 */
export const lastChoice = (mode) => ({ ...FIRST_CHOICES[mode], ...read(`choice.${mode}`, {}) });

/**
 * @param {string} mode
 * @param {Choice} [choice]
 */
export function remember(mode, choice) {
  write("mode", mode);
  if (choice) write(`choice.${mode}`, choice);
  const { level, size, ruleset } = choice ?? {};
  const preferences = { mode, bot_level: level, player_count: size, ruleset };
  // This copy only serves other devices, so failing to store it is not worth an interruption.
  request("PATCH", "/me", { preferences }, { retry: false }).catch(() => {});
}

/** A room like the last that the player started a match in. */
export function openRoom() {
  const { ruleset, size, level, options } = lastChoice("room");
  const settings = { ruleset, size, options, bot_level: level, bot_delay_ms: botDelay() };
  return asPlayer("POST", "/rooms", settings);
}

/**
 * Takes up the last choice that an account made, on whichever device.
 * @param {Api.Preferences} preferences
 */
export function adoptPreferences({ mode, bot_level: level, player_count: size, ruleset }) {
  write("mode", mode);
  if (!Object.hasOwn(FIRST_CHOICES, mode) || !size || !ruleset) return;
  const last = lastChoice(mode);
  const options = last.size === size && last.ruleset === ruleset ? last.options : {};
  write(`choice.${mode}`, { ...last, size, ruleset, options, level: level ?? last.level });
}

/**
 * @param {Api.RulesetName} ruleset
 * @param {Choice["options"]} options
 * @param {Api.NewSeat[]} seats
 */
async function startMatch(ruleset, options, seats) {
  const isWanted = whileWanted();
  const { commitment } = await asPlayer("POST", "/commitments", {});
  const preset = (await rulesets())[ruleset]; // second, since it passes over a revoked token
  if (!isWanted()) return;
  const sent = { commitment, entropy: newEntropy() };
  const table = { ruleset, options, seats, bot_delay_ms: botDelay() };
  const view = await request("POST", "/matches", { ...table, ...sent });
  const asked = {
    ...table,
    options: { ...preset.options, ...options },
    seats: seats.map(({ kind, level }) => (kind === "bot" ? { kind, level } : { kind })),
    practice: false,
  };
  const firstPerson = seats.findIndex(({ kind }) => kind === "human");
  keep(view.id, { ...sent, asked, seat: Math.max(firstPerson, 0) });
  if (isWanted()) go(`/match/${view.id}`);
}

/** @param {Choice} choice */
export async function startAgainstBots(choice) {
  const bots = Array(choice.size - 1).fill({ kind: "bot", level: choice.level });
  await startMatch(choice.ruleset, choice.options, [{ kind: "human" }, ...bots]);
  remember("bots", choice);
}

/** @param {Choice} choice */
export async function startPassAndPlay(choice) {
  /** @type {(_: unknown, seat: number) => Api.NewSeat} */
  const person = (_, seat) => ({
    kind: "human",
    name: choice.names[seat]?.trim() || `Player ${seat + 1}`,
  });
  await startMatch(choice.ruleset, choice.options, Array.from({ length: choice.size }, person));
  remember("pass_and_play", choice);
}

/** @param {string} date */
export async function startDaily(date) {
  const isWanted = whileWanted();
  const view = await asPlayer("POST", `/daily/${date}/matches`, { bot_delay_ms: botDelay() });
  remember("daily");
  if (isWanted()) go(`/match/${view.id}`);
}

/**
 * The same seat, point and bots as a branch had.
 * @param {Api.View} view
 */
export async function startBranchAgain({ parent, seats, my_seats: [seat] }) {
  const isWanted = whileWanted();
  // Bots of several levels can only be those that the original gave.
  const [level, other] = new Set(seats.map((each) => each.level).filter(Boolean));
  const asked = { at: parent.at, seat, level: other ? undefined : level, bot_delay_ms: botDelay() };
  const branch = await request("POST", `/matches/${parent.match}/branches`, asked);
  if (isWanted()) go(`/match/${branch.id}`);
}

/**
 * A new deal for the same table.
 * @param {Api.View} view
 */
export function startAgain({ ruleset, options, seats, my_seats: held }) {
  /** @type {(seat: Api.View["seats"][number]) => Api.NewSeat} */
  const like = ({ kind, level, name }) =>
    kind === "bot" ? { kind, level } : { kind, name: held.length > 1 ? name : undefined };
  return startMatch(ruleset, options, seats.map(like));
}
