import assert from "node:assert/strict";
import { test } from "node:test";

import { counted, fileSize, number } from "../../src/collex/web/page/dom.js";
import { nameAndReason } from "../../src/collex/web/page/project/skipped.js";

test("a number has three significant digits, but loses none before the point", () => {
  assert.deepEqual([0, 0.012345, 12.345, 1234.56, 1234567, undefined].map(number), ["0", "0.0123", "12.3", "1,235", "1,234,567", ""]);
  assert.deepEqual([0, 1, 2000].map((count) => counted(count, "term")), ["0 terms", "1 term", "2,000 terms"]);
});

test("a file's size has two digits and a decimal unit", () => {
  assert.deepEqual([0, 512, 1234, 5_670_000, 2e9].map(fileSize), ["0 kB", "0.51 kB", "1.2 kB", "5.7 MB", "2 GB"]);
});

test("a skipped file's name and reason may both have brackets", () => {
  assert.deepEqual(nameAndReason("a (copy).pdf (no text (a scan?))"), ["a (copy).pdf", "no text (a scan?)"]);
  assert.deepEqual(nameAndReason("a.pdf"), ["a.pdf", ""]);
  assert.deepEqual(nameAndReason("a.pdf :)"), ["a.pdf :)", ""]);
});
