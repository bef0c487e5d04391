// A seat's skill and luck in words: one plain sentence, and the figures for those who ask.

import { plural, sentences } from "./dom.js";

/** @param {number} rounds */
function amount(rounds) {
  const size = Math.abs(rounds);
  if (size < 0.25) return "a little";
  return size < 0.75 ? "about half a round" : `about ${plural(Math.round(size), "round")}`;
}

/**
 * The result, and what the cards and the choices did to it. A part that is within the margin is
 * given no direction. Without a `name` it speaks to the player.
 * @param {Api.SkillAndLuck} parts
 * @param {string} [name]
 */
export function skillSentence({ won, skill, luck, margin, rounds, among_equals: isFair }, name) {
  if (!rounds.length) return "No round was finished, so skill cannot be told from luck.";
  const [who, them, their] = name
    ? [`\u2068${name}\u2069`, "them", "their"]
    : ["You", "you", "your"];
  const isSingle = rounds.length === 1;
  /** @param {number} part */
  function did(part) {
    if (Math.abs(part) <= margin) return "made no clear difference";
    if (isSingle) return part > 0 ? `helped ${them}` : `went against ${them}`;
    return `${part > 0 ? "gained" : "cost"} ${them} ${amount(part)}`;
  }
  const result = isSingle
    ? `${won ? "won" : "lost"} the round`
    : `won ${won} of ${rounds.length} rounds`;
  const cards = isFair ? "the cards" : "the cards and the others’ play";
  return `${who} ${result}: ${cards} ${did(luck)}, and ${their} choices ${did(skill)}.`;
}

/** @param {number} rounds */
function signed(rounds) {
  const size = Math.abs(rounds).toFixed(1);
  return Number(size) ? `${rounds < 0 ? "−" : "+"}${size}` : size;
}

/**
 * Paragraphs that give the figures behind `skillSentence`, with their margin and method.
 * @param {Api.SkillAndLuck} parts
 */
export function skillMethod({ even, skill, calls, luck, margin, rounds, truncated }) {
  if (!rounds.length) return [];
  return [
    sentences(
      `With the wins shared out evenly, this seat would take ${Number(even.toFixed(2))} of ${plural(rounds.length, "round")}.`,
      `The choices changed that by ${signed(skill)}, and all else by ${signed(luck)}.`,
      margin > 0 && `Either could be out by ${(Math.ceil(margin * 10) / 10).toFixed(1)}.`,
      calls <= -0.05 && `Missed calls make ${signed(calls)} of the choices’ part.`,
    ),
    sentences(
      "Each move is set against the one that a Medium bot would have made, by what the player could know then.",
      "So a move can fall short of the best, and cost nothing here. One match says little of a player.",
      truncated && "The last moves were too many to review, and count as luck.",
    ),
  ];
}
