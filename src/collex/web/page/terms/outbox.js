// Judgements on their way to the store. Each waits in the browser's storage until the server confirms it.

import { call, emit } from "../api.js";
import { $, counted, notice, number } from "../dom.js";
import { about, storageName } from "./table.js";

const PREFIX = storageName("outbox:");
const RETRY_MILLISECONDS = 1000;

// What a closed tab left behind comes first. An open tab may send it too: the id makes that harmless.
const waiting = Object.keys(localStorage)
  .filter((name) => name.startsWith(PREFIX))
  .map((name) => JSON.parse(localStorage.getItem(name)))
  .sort((a, b) => a.turn - b.turn);
const known = new Map(waiting.map(({ judgement }) => [judgement.candidate, judgement]));
let sending = false;
let lastTurn = waiting.at(-1)?.turn ?? 0;

export const unsent = () => waiting.length;
export const forget = (judgement) => localStorage.removeItem(PREFIX + judgement.id);

// The latest that this tab knows: its own, unless the card came with a later one.
export function judgementOf(card) {
  const own = known.get(card.key);
  const latest = !own || (own.time && card.judgement?.time > own.time) ? card.judgement : own;
  return latest ?? { id: null, decision: "open", form: "", note: "", translation: null };
}

// A form that was decided on stays, whatever the table has now.
export function uncorrectedForm(card) {
  const { decision, shown } = judgementOf(card);
  return (["accepted", "rejected"].includes(decision) && shown) || card.form;
}

export const formOf = (card) => judgementOf(card).form || uncorrectedForm(card);

// So does a translation that was accepted, chosen, typed or emptied.
export const translationOf = (card) => judgementOf(card).translation ?? card.translation ?? "";

// Gives the new judgement's id.
export function save(card, changes) {
  const { id, decision, form, note, translation } = judgementOf(card);
  const judgement = { candidate: card.key, decision, form, note, translation, shown: uncorrectedForm(card), drawn: card.drawn, sample: card.sample ?? null };
  Object.assign(judgement, changes, { id: crypto.randomUUID(), replaces: id });
  // Accepting keeps the translation that was shown. In a conflict that counts for less than a choice.
  const asShown = about.translated && changes.decision === "accepted" && !changes.undoes && typeof judgement.translation !== "string";
  if (asShown) judgement.translation = card.translation ?? "";
  const letter = { turn: (lastTurn = Math.max(Date.now(), lastTurn + 1)), name: formOf(card), judgement, asShown };
  waiting.push(letter);
  known.set(card.key, judgement);
  localStorage.setItem(PREFIX + judgement.id, JSON.stringify(letter));
  send();
  return judgement.id;
}

function settle({ judgement }, saved) {
  if (known.get(judgement.candidate)?.id === judgement.id) {
    if (saved) known.set(judgement.candidate, saved);
    else known.delete(judgement.candidate);
  }
  waiting.shift();
}

export async function send() {
  if (sending) return;
  sending = true;
  while (waiting.length) {
    const letter = waiting[0];
    $("saved").textContent = "Saving…";
    try {
      settle(letter, (await call("judge", letter.judgement)).judgement);
      forget(letter.judgement);
    } catch (failure) {
      if ([400, 409, 413].includes(failure.status)) {
        settle(letter, failure.body.current);
        emit("refused", { ...letter, failure });
      } else {
        $("saved").textContent = `${number(waiting.length)} not saved`;
        const kept = `Not saved yet: ${counted(waiting.length, "judgement")}. Keep this tab open: it keeps trying.`;
        notice("server", `${kept} ${failure.message}`);
        await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
        continue;
      }
    }
    notice("server");
  }
  sending = false;
  $("saved").textContent = `All saved in ${about.store}`;
  emit("saved");
}

addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
