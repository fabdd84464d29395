import assert from "node:assert/strict";
import { test } from "node:test";

import { condition, sidesOf, typedConditions, withoutKey } from "../../src/collex/web/page/words/conditions.js";
import { examplesOf, keyOf } from "../../src/collex/web/page/words/entry-items.js";
import { guessEntry, isCqlOrWildcard } from "../../src/collex/web/page/words/queries.js";

const heavyRain = { word: "rain", pos: "NOUN", group: "modifiers", collocation: "heavy rain", where: [], example: "" };

test("values with commas come back from a condition", () => {
  const where = ["year=1990", condition("author", "Smith, J.", "a,b")];
  assert.equal(where[1], "author==Smith, J.,a\\,b");
  assert.deepEqual(sidesOf({ by: "author", where }), ["Smith, J.", "a,b"]);
  assert.deepEqual(sidesOf({ by: "genre", where }), []);
  assert.deepEqual(sidesOf({ by: "year", where: ["year=1990-1999,2005"] }), ["1990-1999", "2005"]);
  assert.deepEqual(sidesOf({ by: "k", where: [condition("k", "=a\\", "b,")] }), ["=a\\", "b,"]);
});

test("a semicolon parts typed conditions only before another key", () => {
  assert.deepEqual(typedConditions("folder=Law; policy; year=1990;"), ["folder=Law; policy", "year=1990"]);
  assert.deepEqual(typedConditions(" "), []);
});

test("only the conditions on that very key are dropped", () => {
  assert.deepEqual(withoutKey(["year=1990", "years=3"], "year"), ["years=3"]);
});

test("a tick is the same whatever its frequency, and another in another subcorpus", () => {
  assert.equal(keyOf({ ...heavyRain, f: 3 }), keyOf({ ...heavyRain, f: 4 }));
  assert.equal(keyOf({ word: "rain" }), keyOf({ word: "rain", pos: "", example: "" }));
  assert.notEqual(keyOf(heavyRain), keyOf({ ...heavyRain, where: ["year=1990"] }));
});

test("a collocation takes only its own examples with it", () => {
  const own = { ...heavyRain, example: "Heavy rain fell." };
  assert.deepEqual(examplesOf(heavyRain, [heavyRain, own, { ...own, collocation: "rain falls" }, { ...own, pos: "VERB" }]), [own]);
});

test("CQL and wildcards are told from words and phrases", () => {
  for (const query of ['[lemma="rain"]', '"rain"', '(meet "a" "b")', "take * look", "take … look"]) assert.ok(isCqlOrWildcard(query), query);
  for (const query of ["rain", "give up", "meet up", "A*"]) assert.ok(!isCqlOrWildcard(query), query);
});

test("ticked lines go to the collocation or word that the query names, or else to its longest word", () => {
  assert.equal(guessEntry("Heavy rain", [], [heavyRain]), heavyRain);
  assert.deepEqual(guessEntry("torrential rains", [], [heavyRain]), { word: "rain", pos: "NOUN" });
  assert.deepEqual(guessEntry("a rainforest", [], [heavyRain]), { word: "rainforest", pos: "" });
  assert.deepEqual(guessEntry('[upos="ADJ"] [lemma="wind"]', [], []), { word: "wind", pos: "" });
  assert.deepEqual(guessEntry('[upos="ADJ"]', [{ match: "wet" }], []), { word: "wet", pos: "" });
});
