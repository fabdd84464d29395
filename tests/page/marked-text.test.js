import assert from "node:assert/strict";
import { test } from "node:test";

import { gapAfter, splitMatch } from "../../src/collex/web/page/marked-text.js";

const abridged = (match, key) => splitMatch(match, { key, form: key }).map(({ shown, words }) => (shown ? words.join(" ") : `(${words.join(" ")})`)).join(" ");

test("a match of up to eight words is shown whole", () => {
  assert.equal(abridged("take one two three four five six look", "take look"), "take one two three four five six look");
});

test("a long match keeps its ends and the candidate's words, however they are inflected", () => {
  assert.equal(abridged("stellte er gestern noch zwei Anträge bei dem neuen Amt vor", "Antrag vorstellen"), "stellte er (gestern noch zwei) Anträge (bei dem neuen) Amt vor");
});

test("a long match is shown whole if the candidate's words cannot be found", () => {
  const match = "take one two three four five six seven look";
  assert.equal(abridged(match, "take careful look"), match);
});

test("punctuation and clitics follow the match without a space", () => {
  for (const right of [", and", ")", "'s tail", "n’t go", "-like"]) assert.equal(gapAfter("cat", right), "", right);
  for (const right of ["sat", "(a pet)", "- a pet", "'so' he said"]) assert.equal(gapAfter("cat", right), " ", right);
});
