// The lead sentence gives no direction to a part that is within its margin.

import assert from "node:assert/strict";
import { test } from "node:test";
import { skillSentence } from "../../finalcard/browser/static/shared/render/skill.js";

const parts = { won: 3, skill: -0.91, luck: 0.41, rounds: Array(14), among_equals: true };

test("each part is told only beyond the margin", () => {
  assert.deepEqual(
    [0.3, 0.5, 1].map((margin) => skillSentence({ ...parts, margin }).split(": ")[1]),
    [
      "the cards gained you about half a round, and your choices cost you about 1 round.",
      "the cards made no clear difference, and your choices cost you about 1 round.",
      "the cards made no clear difference, and your choices made no clear difference.",
    ],
  );
});

test("against people, the rest is not put down to the cards alone", () => {
  const sentence = skillSentence({ ...parts, margin: 0.3, among_equals: false }, "Kim");
  assert.match(sentence, /Kim.* won 3 of 14 rounds: the cards and the others’ play gained them/);
});
