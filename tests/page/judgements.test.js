import assert from "node:assert/strict";
import { test } from "node:test";

import { mergeJudgements, openOutbox } from "../../src/collex/web/page/terms/judgements.js";

// As in a browser, the stored names are the object's own keys.
class MemoryStorage {
  getItem(name) {
    return this[name] ?? null;
  }
  setItem(name, text) {
    this[name] = text;
  }
  removeItem(name) {
    delete this[name];
  }
}

const card = { key: "t cell", form: "T cells", translation: "T-Zelle", judgement: null, drawn: "list" };
const accepted = { id: "saved", decision: "accepted", form: "", note: "", translation: null };
const open = (storage = new MemoryStorage(), isTranslated = false) => openOutbox(storage, "mine:", isTranslated);

test("each change builds on the one before, and names it as the one that it replaces", () => {
  const outbox = open();
  const first = outbox.add(card, { form: "T cell" });
  outbox.add(card, { decision: "accepted" });
  const sent = outbox.waiting.map(({ judgement: { decision, form, replaces } }) => [decision, form, replaces]);
  assert.deepEqual(sent, [["open", "T cell", null], ["accepted", "T cell", first]]);
});

test("a new tab takes over the unsent judgements of its own table, in their order", () => {
  const storage = new MemoryStorage();
  const closed = open(storage);
  const ids = ["accepted", "skipped", "rejected"].map((decision) => closed.add(card, { decision }));
  openOutbox(storage, "other:", false).add(card, { decision: "accepted" });
  const reopened = open(Object.assign(new MemoryStorage(), Object.fromEntries(Object.entries(storage).reverse())));
  assert.deepEqual(reopened.waiting.map(({ judgement }) => judgement.id), ids);
  assert.equal(reopened.judgementOf(card).decision, "rejected");
});

test("an entry that another tab removes while this one opens is passed over", () => {
  assert.deepEqual(open(Object.assign(new MemoryStorage(), { "mine:gone": null })).waiting, []);
});

test("a refused judgement stays stored until it is forgotten", () => {
  const storage = new MemoryStorage();
  const outbox = open(storage);
  const id = outbox.add(card, { decision: "accepted" });
  outbox.settleFirst(null, -1);
  assert.equal(outbox.judgementOf(card).decision, "open");
  assert.deepEqual(Object.keys(storage), [`mine:${id}`]);
  outbox.forget({ id });
  assert.deepEqual(Object.keys(storage), []);
});

test("the answer to an earlier judgement does not hide a later one", () => {
  const outbox = open();
  outbox.add(card, { decision: "accepted" });
  outbox.add(card, { decision: "rejected" });
  outbox.settleFirst(accepted, 1);
  assert.equal(outbox.judgementOf(card).decision, "rejected");
  assert.equal(outbox.waiting.length, 1);
});

test("a card's judgement counts only if it is later than this tab's saved one", () => {
  const outbox = open();
  const skippedIn = (revision) => ({ ...card, revision, judgement: { ...accepted, decision: "skipped" } });
  outbox.add(card, { decision: "accepted" });
  assert.equal(outbox.judgementOf(skippedIn(3)).decision, "accepted");
  outbox.settleFirst(accepted, 2);
  assert.equal(outbox.judgementOf(skippedIn(1)).decision, "accepted");
  assert.equal(outbox.judgementOf(skippedIn(3)).decision, "skipped");
});

test("an undo shows the earlier judgement at once, also in a new tab, and the next change replaces that", () => {
  const storage = new MemoryStorage();
  const closed = open(storage);
  const rejection = closed.add({ ...card, judgement: accepted }, { decision: "rejected" });
  closed.addUndo(card, rejection, accepted);
  const outbox = open(storage);
  assert.equal(outbox.judgementOf(card).decision, "accepted");
  outbox.add(card, { note: "later" });
  assert.deepEqual(outbox.waiting.map(({ judgement }) => judgement.undoes ?? judgement.replaces), ["saved", rejection, "saved"]);
});

test("the form and translation that were accepted stay when the table changes", () => {
  const changed = { ...card, form: "T-cell", translation: "Zelle" };
  for (const [decision, expected] of [["accepted", ["T cells", "T-Zelle"]], ["skipped", ["T-cell", "Zelle"]]]) {
    const outbox = open(undefined, true);
    outbox.add(card, { decision });
    assert.deepEqual([outbox.formOf(changed), outbox.translationOf(changed)], expected);
  }
});

test("accepting does not refill a translation that was emptied", () => {
  const outbox = open(undefined, true);
  outbox.add(card, { translation: "" });
  outbox.add(card, { decision: "accepted" });
  assert.equal(outbox.translationOf(card), "");
});

test("two tabs conflict only where something of mine would be lost", () => {
  const isSaved = (mine, theirs, asShown = false) => mergeJudgements({ ...accepted, ...mine }, theirs && { ...accepted, ...theirs }, asShown).isSaved;
  assert.equal(isSaved({}, { note: "theirs" }), true);
  assert.equal(isSaved({ note: "mine" }, { note: "theirs" }), false);
  assert.equal(isSaved({}, { decision: "rejected" }), false);
  assert.equal(isSaved({}, null), false);
  assert.equal(isSaved({ translation: "a" }, { translation: "b" }), false);
  assert.equal(isSaved({ translation: "a" }, { translation: "b" }, true), true);
});

test("saving mine keeps their texts where I gave none", () => {
  const { merged } = mergeJudgements({ ...accepted, decision: "rejected", note: "mine" }, { ...accepted, form: "T cell", note: "theirs", translation: "b" }, false);
  assert.deepEqual(merged, { decision: "rejected", form: "T cell", note: "mine", translation: "b" });
});
