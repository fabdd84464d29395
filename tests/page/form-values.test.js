import assert from "node:assert/strict";
import { test } from "node:test";

import { valuesOf } from "../../src/collex/web/page/form-values.js";

const valueOf = (kind, query) => valuesOf([{ name: "x", kind }], new URLSearchParams(query)).x;

test("each kind of field gives its kind of value", () => {
  assert.equal(valueOf("switch", "x=on"), true);
  assert.equal(valueOf("number", "x=0"), 0);
  assert.equal(valueOf("text", "x= a; b "), "a; b");
  assert.deepEqual(valueOf("texts", "x=genre=a,b ; year=1990;&x=c"), ["genre=a,b", "year=1990", "c"]);
});

test("numbers take any separator, and what is no number is left for the server to refuse", () => {
  assert.deepEqual(valueOf("numbers", "x=10, 20;30 many"), [10, 20, 30, "many"]);
});

test("empty, missing and unknown fields are left out", () => {
  const fields = [{ name: "blank", kind: "number" }, { name: "missing", kind: "switch" }];
  assert.deepEqual(valuesOf(fields, new URLSearchParams("blank= &unknown=1")), {});
});
