// How to play, written from a match's options, so that it is right for any house rules.

import { cardFace, colourShape, SHAPE_NAMES } from "../../shared/render/cards.js";
import { el, fill } from "../../shared/render/dom.js";
import { duration, missedTurns, turnLength } from "../../shared/render/durations.js";
import { COLOURS, colourName } from "../../shared/render/theme.js";
import { segments } from "../../shared/ui/forms.js";
import { page, panel } from "../../shared/ui/page.js";
import { HOUSE_RULES, rulesets } from "./options.js";

/** @import { Visit } from "../../shared/ui/router.js" */

/** @type {[Api.Card, string, string][]} */
const CARDS = [
  ["gold-7", "Numbers", "No effect. Worth their face value."],
  ["crimson-skip", "Skip", "The next player misses a turn. Worth 20."],
  [
    "ocean-reverse",
    "Reverse",
    "Play changes direction. With two players it is also a Skip. Worth 20.",
  ],
  ["violet-draw2", "Draw Two", "The next player draws two and misses a turn. Worth 20."],
  ["wild", "Wild", "Fits anything, and you name the colour. Worth 50."],
  [
    "wild-draw4",
    "Wild Draw Four",
    "A wild, and the next player draws four and misses a turn. Worth 50.",
  ],
];

const CALLS = {
  before_play: "If another player plays a card before you call, you draw two.",
  before_move:
    "If another player plays, draws, passes or challenges before you call, you draw two.",
};

/** @type {Record<string, string>} */
const HOUSE_RULE_DETAILS = {
  stacking:
    "Answer a Draw Two with a Draw Two, or a Wild Draw Four with another, and the whole debt moves on.",
  challenge:
    "A Wild Draw Four is a bluff if its player held the colour in play. Challenge a bluff and they " +
    "draw the cards instead. Challenge an honest one and you draw two extra.",
  jump_in:
    "If you hold a coloured card identical to the top card, play it at any time. Play goes on from you.",
  seven_zero:
    "A 7 swaps your hand with a player you choose. A 0 moves every hand one seat in the direction of play.",
  force_play: "If the card you draw fits, you must play it.",
  draw_to_play: "With no card that fits, you keep drawing until one does.",
  teams:
    "With 4 or 6 players, alternate seats form two teams. Teammates see each other’s hands and score together.",
};

const KEYS = [
  ["← →", "Move through your hand, or among the colours"],
  ["Enter", "Play the card"],
  ["D", "Draw"],
  ["P", "Pass"],
  ["C", "Challenge"],
  ["F", "Final Card!"],
];

/**
 * @param {string} title
 * @param {...string | false} sentences
 */
const topic = (title, ...sentences) =>
  el(
    "section.topic",
    null,
    el("h3", null, title),
    el("p", null, sentences.filter(Boolean).join(" ")),
  );

/**
 * Those in force, or with no options all of them.
 * @param {Api.Options | null} [options]
 */
const houseRules = (options = null) =>
  Object.entries(HOUSE_RULES)
    .filter(([name]) => !options || options[/** @type {keyof Api.Options} */ (name)])
    .map(([name, [title]]) => topic(title, HOUSE_RULE_DETAILS[name]));

/** @param {Api.Options} options */
export function rulesOf(options) {
  return [
    topic(
      "The aim",
      "Be the first to play all your cards, and score every card left in your rivals’ hands.",
      options.target_score
        ? `The first to ${options.target_score} points wins the match.`
        : "One round decides the match.",
    ),
    topic(
      "Your turn",
      "Play a card with the colour in play, the top card’s number or symbol, or a wild. Cards that fit glow gold.",
      options.draw_when_able
        ? "You may draw instead, even if a card fits."
        : "You may draw only if no card fits.",
      !options.force_play && "If the card you draw fits, play it or pass and keep it.",
    ),
    options.call === "automatic"
      ? topic("Final Card!", "The call is made for you when you are down to one card.")
      : topic(
          "Final Card!",
          "Tap Final Card! when you are down to one card, or tap it while you hold two and it goes with your play.",
          CALLS[options.call],
        ),
    houseRules(options),
    options.turn_seconds > 0 &&
      topic("Turn timer", `After ${duration(options.turn_seconds)} a bot finishes your turn.`),
    options.turn_hours > 0 &&
      topic(
        "Slow table",
        `You have ${duration(turnLength(options))} for each turn, and can close the page in between. If a turn runs out, a bot finishes that turn.`,
        !options.forfeit_after &&
          "If you miss two in a row while someone waits, a bot takes your seat until you return.",
      ),
    !turnLength(options) &&
      topic(
        "Hurrying",
        "If another person keeps you waiting, tap Hurry. If they do not move before the countdown ends, a bot takes their seat until they return.",
      ),
    topic(
      "Giving up",
      options.forfeit_after > 0
        ? `You give up by resigning, or by missing ${missedTurns(options.forfeit_after)}.`
        : "You give up by resigning.",
      "That is a loss, and the last side left wins by forfeit. If only bots are left to play against, you may play on, or leave with a draw.",
    ),
    topic(
      "A blocked round",
      "If nothing is left to draw and everyone passes, the lightest hand wins. It scores its rivals’ points less its own.",
    ),
  ];
}

/** @param {Visit} visit */
export async function helpScreen({ show }) {
  const all = await rulesets();
  const [first] = Object.keys(all);
  const rules = el(".stack");
  /** @param {string} name */
  function drawRules(name) {
    const { min_seats: fewest, max_seats: most, options } = all[name];
    fill(
      rules,
      el("p.muted", null, `For ${fewest} to ${most} players, with seven cards each.`),
      rulesOf(options),
    );
  }
  drawRules(first);

  /** @param {(typeof CARDS)[number]} entry */
  const card = ([name, title, words]) =>
    el(
      "li",
      null,
      cardFace(name),
      el(".grow", null, el("strong", null, title), el("small", null, words)),
    );
  /** @param {Api.Colour} colour */
  const shape = (colour) =>
    el("span.chip", null, colourShape(colour), `${colourName(colour)} ${SHAPE_NAMES[colour]}`);
  /** @param {string[]} entry */
  const key = ([keys, words]) => [el("dt", null, el("kbd", null, keys)), el("dd", null, words)];
  const columns = el(
    ".columns",
    null,
    panel(
      "The rules",
      segments(
        "Rule set",
        Object.values(all).map(({ name, title }) => [name, title]),
        first,
        drawRules,
      ),
      rules,
    ),
    panel(
      "The cards",
      el("ul.rows.card-guide", null, CARDS.map(card)),
      el(".row.chips", null, COLOURS.map(shape)),
    ),
    panel("House rules", houseRules()),
    panel("Keys", el("dl.keys", null, KEYS.map(key))),
  );
  show(page("How to play", columns, { wide: true }));
}
