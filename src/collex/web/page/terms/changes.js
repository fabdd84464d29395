// Changing and undoing. The trail of this tab's changes survives a reload.

import { call, on } from "../api.js";
import { $, announce, counted } from "../dom.js";
import { formOf, judgementOf, save, saveUndo, translationOf } from "./outbox.js";
import { storageName } from "./table.js";

const STEPS_KEPT = 200;
export const DECISION_KEYS = { a: "accepted", r: "rejected", s: "skipped", o: "open" };
// A step has the id of its action, which is all that the server needs to undo it. A single judgement's also has its `card`
// and the judgement `before`, so that undoing it shows at once. One for many rows has `rows: true`, and a draw nothing more.
export const trail = JSON.parse(sessionStorage.getItem(storageName("trail")) ?? "[]");

function storeTrail() {
  const fresh = (step) => (step.card ? { ...step, card: { ...step.card, judgement: judgementOf(step.card) } } : step);
  sessionStorage.setItem(storageName("trail"), JSON.stringify(trail.map(fresh)));
}
on("saved", storeTrail);

// What was never saved needs no undoing.
on("refused", ({ judgement }) => {
  const place = trail.findIndex((step) => step.id === judgement.id);
  if (place >= 0) trail.splice(place, 1);
});

export const showUndone = (text) => ($("undone").textContent = text);

export function remember(step) {
  trail.push(step);
  trail.splice(0, trail.length - STEPS_KEPT);
  showUndone("");
  storeTrail();
}

/** @param {Card} card @param {Partial<Judgement>} changes */
export function change(card, changes) {
  const before = judgementOf(card);
  remember({ id: save(card, changes), card, before });
}

/** @param {Card} card @param {Decision} decision */
export function decide(card, decision) {
  change(card, { decision });
  announce(`${formOf(card)}: ${decision}.`);
}

function undoJudgement({ id, card, before }) {
  const [was, wasForm, wasTranslation] = [judgementOf(card), formOf(card), translationOf(card)];
  const { decision, form, note } = before;
  saveUndo(card, id, before);
  const parts = [
    was.decision !== decision && `is ${decision} again, not ${was.decision}`,
    was.form !== form && (wasForm === formOf(card) ? "has its earlier form again" : `is no longer corrected to “${wasForm}”`),
    wasTranslation !== translationOf(card) && (translationOf(card) ? `is translated as “${translationOf(card)}” again` : "has no translation again"),
    was.note !== note && (note ? `has the note “${note}” again` : `no longer has the note “${was.note}”`),
  ].filter(Boolean);
  showUndone(`Undone: “${formOf(card)}” ${parts.join(", and ") || `is still ${decision}`}.`);
}

// Takes the last change back and says what that did. `show` gets its step.
export async function undo(show) {
  const step = trail.pop();
  if (!step) return showUndone("There is nothing to undo.");
  if (step.card) undoJudgement(step);
  else {
    try {
      const { rows } = await call("undo", { id: step.id });
      showUndone(step.rows ? `Undone: ${counted(rows, "row")} open again.` : "Undone: the sample is withdrawn.");
    } catch (failure) {
      trail.push(step);
      return showUndone(`That was not undone. ${failure.message}`);
    }
  }
  storeTrail();
  show(step);
}
