// A match's options in a player's words, and the switches that choose them.

import { asAnyone } from "../../shared/client/player.js";
import { el, listed } from "../../shared/render/dom.js";
import { duration, missedTurns, turnLength } from "../../shared/render/durations.js";
import { LEVEL_NAMES, rulesetName } from "../../shared/render/sentences.js";
import { segments, toggle } from "../../shared/ui/forms.js";
import { toast } from "../../shared/ui/notices.js";

/**
 * @typedef {object} Choice
 * @property {Api.RulesetName} ruleset
 * @property {number} size
 * @property {Api.Level} [level]
 * @property {string[]} [names] In Pass and Play.
 * @property {Partial<Api.Options>} options Only the overrides.
 * @typedef {Record<string, Api.Ruleset>} Rulesets
 * @typedef {(changes: Partial<Choice>) => void} Change
 */

export const HOUSE_RULES = {
  stacking: ["Stacking", "Answer a +2 with a +2, or a +4 with a +4."],
  challenge: ["Challenge", "Call the bluff on a Wild Draw Four."],
  jump_in: ["Jump-in", "Play the top card’s twin out of turn."],
  seven_zero: ["7-0", "A 7 swaps hands; a 0 moves them all."],
  force_play: ["Force play", "A drawn card that fits must be played."],
  draw_to_play: ["Draw to play", "Keep drawing until a card fits."],
  teams: ["Teams", "Two teams, who see each other’s hands."],
};
const RULE_NAMES = /** @type {(keyof typeof HOUSE_RULES)[]} */ (Object.keys(HOUSE_RULES));
const SET_BY_RULESET = ["target_score", "draw_when_able", "call", "challenge"];
const LEVELS = /** @type {[Api.Level, string][]} */ (Object.entries(LEVEL_NAMES));
const TEAM_SIZES = [4, 6];
const TARGETS = [0, 200, 500, 1000];
const TIMERS = [0, 15, 30, 45, 120, 300];
const FORFEITS = [0, 1, 2, 3, 5];
const [SHORTEST_TURN, LONGEST_TURN] = [2, 3600];
const SLOW_TIMERS = [0, 1, 8, 24, 72, 168];

/** @type {Rulesets | null} */
let presets = null;

/** The service's rule sets, by name. */
export async function rulesets() {
  presets ??= Object.fromEntries(
    (await asAnyone("GET", "/rulesets")).results.map((preset) => [preset.name, preset]),
  );
  return presets;
}

/** @param {number} target */
const targetWords = (target) => (target ? `First to ${target}` : "One round");

/** @param {Api.Options} options */
export function optionChips(options) {
  const words = [
    targetWords(options.target_score),
    ...RULE_NAMES.filter((name) => options[name]).map((name) => HOUSE_RULES[name][0]),
    turnLength(options) > 0 && `${duration(turnLength(options))} turns`,
    options.forfeit_after > 0 && `Miss ${missedTurns(options.forfeit_after)} and forfeit`,
  ];
  return words.filter(Boolean).map((text) => el("span.chip", null, text));
}

/**
 * A room's changed settings, each in a few words.
 * @param {Record<string, unknown>} changed
 */
export function changeWords(changed) {
  const now = /** @type {Partial<Api.Options & Api.Room>} */ (changed);
  const length = turnLength({ turn_seconds: 0, turn_hours: 0, ...now });
  const misses = now.forfeit_after;
  return [
    now.ruleset && rulesetName(now.ruleset),
    now.size && `${now.size} players`,
    now.bot_level && `${LEVEL_NAMES[now.bot_level]} bots`,
    "target_score" in now && targetWords(now.target_score),
    ...RULE_NAMES.map(
      (name) => name in now && `${HOUSE_RULES[name][0]} ${now[name] ? "on" : "off"}`,
    ),
    ("turn_seconds" in now || "turn_hours" in now) &&
      (length ? `${duration(length)} turns` : "No timer"),
    "forfeit_after" in now && (misses ? `Miss ${missedTurns(misses)} and forfeit` : "No forfeits"),
  ].filter(Boolean);
}

/**
 * The nearest choice to `choice` that the rule set has seats for.
 * @param {Choice} choice
 * @param {Rulesets} all
 * @returns {Choice}
 */
export function fitted(choice, all, mostSeats = Infinity) {
  const preset = all[choice.ruleset] ?? Object.values(all)[0];
  const size = Math.max(preset.min_seats, Math.min(choice.size, preset.max_seats, mostSeats));
  const options = { ...choice.options };
  if (options.teams && !TEAM_SIZES.includes(size)) options.teams = false;
  return { ...choice, ruleset: preset.name, size, options };
}

/**
 * @param {number[]} values
 * @param {number} value
 */
const including = (values, value) =>
  [...new Set([...values, value])].sort((one, other) => one - other);

/**
 * The rule set, the number of seats and the bots' level. `countsRivals` leaves the player out.
 * @param {Choice} choice
 * @param {Rulesets} all
 * @param {Change} change
 * @param {{ countsRivals?: boolean, mostSeats?: number, hasBots?: boolean }} table
 */
export function tableChoices(
  choice,
  all,
  change,
  { countsRivals, mostSeats = Infinity, hasBots = true },
) {
  const { min_seats: fewest, max_seats: most } = all[choice.ruleset];
  const sizes = Array.from(
    { length: Math.min(most, mostSeats) - fewest + 1 },
    (_, step) => fewest + step,
  );
  const kept = Object.fromEntries(
    Object.entries(choice.options).filter(([name]) => !SET_BY_RULESET.includes(name)),
  );
  const roomier = Object.values(all)
    .filter((other) => Math.min(other.max_seats, mostSeats) > most)
    .map((other) => `${other.title} ${other.max_seats}`);
  const limit = `${all[choice.ruleset].title} seats up to ${most} players, ${listed(roomier)}.`;

  /** @type {Change} */
  function resize(changes) {
    if (choice.options.teams && !fitted({ ...choice, ...changes }, all, mostSeats).options.teams) {
      toast("Teams is now off: it needs 4 or 6 players.", "people");
    }
    change(changes);
  }

  return [
    segments(
      "Rule set",
      Object.values(all).map(({ name, title }) => [name, title]),
      choice.ruleset,
      (ruleset) => resize({ ruleset, options: kept }),
    ),
    segments(
      countsRivals ? "Rivals" : "Players",
      sizes.map((size) => [size, countsRivals ? size - 1 : size]),
      choice.size,
      (size) => resize({ size }),
    ),
    roomier.length > 0 && el("p.muted.small.seat-limit", null, limit),
    hasBots && segments("Bot level", LEVELS, choice.level, (level) => change({ level })),
  ];
}

/**
 * @param {Choice} choice
 * @param {Rulesets} all
 */
const inForce = (choice, all) => ({ ...all[choice.ruleset].options, ...choice.options });
/**
 * @param {Choice} choice
 * @param {Change} change
 * @param {keyof Api.Options} name
 * @returns {(value: number | boolean) => void}
 */
const setter = (choice, change, name) => (value) =>
  change({ options: { ...choice.options, [name]: value } });

/**
 * @param {number} seconds
 * @param {(seconds: number) => void} choose
 */
function secondsField(seconds, choose) {
  const range = { min: SHORTEST_TURN, max: LONGEST_TURN, required: true };
  const box = el("input", { type: "number", ...range, value: seconds, "data-key": "seconds" });
  box.addEventListener("change", () => box.reportValidity() && choose(box.valueAsNumber));
  return el(
    "label.row.any-seconds",
    null,
    el(
      "span.muted.small.grow",
      null,
      `Seconds for a turn, from ${SHORTEST_TURN} to ${LONGEST_TURN}`,
    ),
    box,
  );
}

/**
 * @param {number} misses
 * @param {number[]} offered
 * @param {(misses: number) => void} choose
 */
function forfeitChoice(misses, offered, choose) {
  /** @type {[number, Dom.Child][]} */
  const counts = including(offered, misses).map((count) => [count, count || "Never"]);
  const cost = `Whoever misses ${missedTurns(misses)} loses the match. A turn is missed if the timer or a bot plays it.`;
  return [
    segments("Forfeit after missed turns", counts, misses, choose),
    misses > 0 && el("p.muted.small", null, cost),
  ];
}

/**
 * @param {Choice} choice
 * @param {Rulesets} all
 * @param {Change} change
 */
export function paceChoices(
  choice,
  all,
  change,
  { timed = true, isAlone = false, mustEnd = false } = {},
) {
  /** @param {number[]} values The first is "off". */
  const allowed = (values) => values.slice(Number(mustEnd));
  const options = inForce(choice, all);
  const {
    target_score: target,
    turn_seconds: seconds,
    turn_hours: hours,
    forfeit_after: misses,
  } = options;
  /** @type {[number, Dom.Child][]} */
  const targets = including(TARGETS, target).map((score) => [score, score || "One round"]);
  /**
   * A table has one timer, so choosing either turns the other off.
   * @param {string} label
   * @param {"turn_seconds" | "turn_hours"} name
   * @param {number[]} offered
   * @param {number} chosen
   */
  function timer(label, name, offered, chosen) {
    /** @param {number} value */
    const only = (value) => ({ turn_seconds: 0, turn_hours: 0, [name]: value });
    /** @type {[number, Dom.Child][]} */
    const lengths = (
      mustEnd && !chosen ? allowed(offered) : including(allowed(offered), chosen)
    ).map((value) => [value, value ? duration(turnLength(only(value))) : "Off"]);
    return segments(label, lengths, chosen, (value) =>
      change({ options: { ...choice.options, ...only(value) } }),
    );
  }
  const slowly = `Each turn may take ${duration(hours * 3600)}, and nobody has to stay at the table. The home screen says when it is your turn.`;
  return [
    segments("Play to", targets, target, setter(choice, change, "target_score")),
    timed && timer("Turn timer", "turn_seconds", TIMERS, seconds),
    timed && seconds > 0 && secondsField(seconds, setter(choice, change, "turn_seconds")),
    timed && timer("Slow table", "turn_hours", SLOW_TIMERS, hours),
    timed && hours > 0 && el("p.muted.small", null, slowly),
    timed &&
      (!isAlone || misses > 0 || turnLength(options) > 0) &&
      forfeitChoice(misses, allowed(FORFEITS), setter(choice, change, "forfeit_after")),
  ];
}

/**
 * @param {Choice} choice
 * @param {Rulesets} all
 * @param {Change} change
 * @param {string[]} without
 */
export function houseRuleSwitches(choice, all, change, without = []) {
  const options = inForce(choice, all);
  const switches = RULE_NAMES.filter((name) => !without.includes(name)).map((name) => {
    const [label, hint] = HOUSE_RULES[name];
    const lacksSeats = name === "teams" && !TEAM_SIZES.includes(choice.size);
    const node = toggle(
      label,
      lacksSeats ? "Needs 4 or 6 players." : hint,
      options[name],
      setter(choice, change, name),
    );
    node.querySelector("input").disabled = lacksSeats;
    return node;
  });
  return el(".switches", null, switches);
}
