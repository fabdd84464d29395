// Changing and undoing. The trail of this tab's changes survives a reload.

import { call, on } from "../api.js";
import { $, announce, counted } from "../dom.js";
import { formOf, judgementOf, save, translationOf } from "./outbox.js";
import { storageName } from "./table.js";

const STEPS_KEPT = 200;
export const DECISION_KEYS = { a: "accepted", r: "rejected", s: "skipped", o: "open" };
// A step is { id, card, before } for a judgement, { id, rows } for one of many rows, and { id } for the draw of a sample.
export const trail = JSON.parse(sessionStorage.getItem(storageName("trail")) ?? "[]");

function storeTrail() {
  const fresh = (step) => (step.card ? { ...step, card: { ...step.card, judgement: judgementOf(step.card) } } : step);
  sessionStorage.setItem(storageName("trail"), JSON.stringify(trail.map(fresh)));
}
on("saved", storeTrail);

// What was never saved cannot be undone: that would overwrite what another tab saved.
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
  const { decision, form, note, translation, shown } = before;
  save(card, { decision, form, note, translation, ...(shown && { shown }), drawn: "list", sample: null, undoes: id });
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
      const answer = await call(step.rows ? "reopen_rows" : "withdraw", { id: step.id });
      showUndone("rows" in answer ? `Undone: ${counted(answer.rows, "row")} open again.` : "Undone: the sample is withdrawn.");
    } catch (failure) {
      trail.push(step);
      return showUndone(`That was not undone. ${failure.message}`);
    }
  }
  storeTrail();
  show(step);
}
