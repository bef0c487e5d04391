// A match's options in a player's words, and the switches that choose them.

import { asAnyone } from "../../shared/client/player.js";
import { el } from "../../shared/render/dom.js";
import { LEVEL_NAMES } from "../../shared/render/sentences.js";
import { segments, toggle } from "../../shared/ui/forms.js";

export const HOUSE_RULES = {
  stacking: ["Stacking", "Answer a +2 with a +2, or a +4 with a +4."],
  challenge: ["Challenge", "Call the bluff on a Wild Draw Four."],
  jump_in: ["Jump-in", "Play the top card’s twin out of turn."],
  seven_zero: ["7-0", "A 7 swaps hands; a 0 moves them all."],
  force_play: ["Force play", "A drawn card that fits must be played."],
  draw_to_play: ["Draw to play", "Keep drawing until a card fits."],
  teams: ["Teams", "Two teams, who see each other’s hands."],
};
const SET_BY_RULESET = ["target_score", "draw_when_able", "call", "challenge"];
const TEAM_SIZES = [4, 6];
const TARGETS = [0, 200, 500, 1000];
const TIMERS = [0, 15, 30, 45];

let presets = null;

/** The service's rule sets, by name. */
export async function rulesets() {
  presets ??= Object.fromEntries(
    (await asAnyone("GET", "/rulesets")).results.map((preset) => [preset.name, preset]),
  );
  return presets;
}

const targetWords = (target) => (target ? `First to ${target}` : "One round");

export function optionChips(options) {
  const words = [
    targetWords(options.target_score),
    ...Object.keys(HOUSE_RULES)
      .filter((name) => options[name])
      .map((name) => HOUSE_RULES[name][0]),
    options.turn_seconds > 0 && `${options.turn_seconds} s turns`,
  ];
  return words.filter(Boolean).map((text) => el("span.chip", null, text));
}

/**
 * A choice is { ruleset, size, level, options }, where `options` holds only the overrides.
 * This gives the nearest choice to `choice` that the rule set has seats for.
 */
export function fitted(choice, all, mostSeats = Infinity) {
  const preset = all[choice.ruleset] ?? Object.values(all)[0];
  const size = Math.max(preset.min_seats, Math.min(choice.size, preset.max_seats, mostSeats));
  const options = { ...choice.options };
  if (options.teams && !TEAM_SIZES.includes(size)) options.teams = false;
  return { ...choice, ruleset: preset.name, size, options };
}

const including = (values, value) =>
  [...new Set([...values, value])].sort((one, other) => one - other);

/** The rule set, the number of seats and the bots' level. `countsRivals` leaves the player out. */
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
  return [
    segments(
      "Rule set",
      Object.values(all).map(({ name, title }) => [name, title]),
      choice.ruleset,
      (ruleset) => change({ ruleset, options: kept }),
    ),
    segments(
      countsRivals ? "Rivals" : "Players",
      sizes.map((size) => [size, countsRivals ? size - 1 : size]),
      choice.size,
      (size) => change({ size }),
    ),
    hasBots &&
      segments("Bot level", Object.entries(LEVEL_NAMES), choice.level, (level) =>
        change({ level }),
      ),
  ];
}

const inForce = (choice, all) => ({ ...all[choice.ruleset].options, ...choice.options });
const setter = (choice, change, name) => (value) =>
  change({ options: { ...choice.options, [name]: value } });

export function paceChoices(choice, all, change, { timed = true } = {}) {
  const { target_score: target, turn_seconds: seconds } = inForce(choice, all);
  const targets = including(TARGETS, target).map((score) => [score, score || "One round"]);
  const timers = including(TIMERS, seconds).map((allowed) => [
    allowed,
    allowed ? `${allowed} s` : "Off",
  ]);
  return [
    segments("Play to", targets, target, setter(choice, change, "target_score")),
    timed && segments("Turn timer", timers, seconds, setter(choice, change, "turn_seconds")),
  ];
}

export function houseRuleSwitches(choice, all, change, without = []) {
  const options = inForce(choice, all);
  const switches = Object.entries(HOUSE_RULES)
    .filter(([name]) => !without.includes(name))
    .map(([name, [label, hint]]) => {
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
