// Deciding and undoing. The trail of this tab's decisions survives a reload.

import { events, storageName } from "./api.js";
import { say } from "./dom.js";
import { judgementOf, save } from "./outbox.js";

const STEPS_KEPT = 200;
export const DECISION_KEYS = { a: "accepted", r: "rejected", s: "skipped", o: "open" };
export const trail = JSON.parse(sessionStorage.getItem(storageName("trail")) ?? "[]");

function keep() {
  const steps = trail.map((step) => ({ ...step, card: { ...step.card, judgement: judgementOf(step.card) } }));
  sessionStorage.setItem(storageName("trail"), JSON.stringify(steps));
}
events.addEventListener("saved", keep);

export function decide(card, decision) {
  trail.push({ card, before: judgementOf(card) });
  trail.splice(0, trail.length - STEPS_KEPT);
  save(card, { decision });
  keep();
  say(`${card.form}: ${decision}.`);
}

// Takes the last decision back, and gives its card. A corrected form and a note stay.
export function undo() {
  if (!trail.length) return say("There is nothing to undo.") && null;
  const { card, before } = trail.pop();
  const outsideSample = card.sample && before.sample !== card.sample;
  const draw = before.sample ? { drawn: "random", sample: before.sample } : {};
  save(card, outsideSample ? { decision: "open" } : { decision: before.decision, ...draw });
  keep();
  say(`Undone: ${card.form}.`);
  return card;
}
