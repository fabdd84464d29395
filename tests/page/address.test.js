import assert from "node:assert/strict";
import { test } from "node:test";

import { hashOf, parameters, viewName } from "../../src/collex/web/page/address.js";

test("an address repeats a list's name, and leaves out empty values but not zero", () => {
  assert.equal(hashOf("lines", { q: "a b", where: ["x", "y"], pos: "", node: false, page: null, f: 0 }), "#lines?q=a+b&where=x&where=y&f=0");
  assert.equal(hashOf("list", { search: "" }), "#list");
});

test("any text comes back from an address unchanged", () => {
  for (const q of ["what? #1 & 50% = a+b", '[lemma="größe"]', "术语"]) {
    globalThis.location = new URL(`http://localhost/${hashOf("lines", { q })}`);
    assert.equal(viewName(), "lines");
    assert.deepEqual([...parameters()], [["q", q]]);
  }
});

test("a view's name is no parameter", () => {
  globalThis.location = new URL("http://localhost/#settings");
  assert.equal(parameters().size, 0);
});
