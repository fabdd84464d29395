// Judgements on their way to the store. Each waits in the browser's storage until the server confirms it.

import { about, call, emit, storageName } from "./api.js";
import { $, button, counted, keycap, notice, number } from "./dom.js";

const PREFIX = storageName("outbox:");
const RETRY_MILLISECONDS = 1000;

// What a closed tab left behind comes first. An open tab may send it too: the id makes that harmless.
const waiting = Object.keys(localStorage)
  .filter((name) => name.startsWith(PREFIX))
  .map((name) => JSON.parse(localStorage.getItem(name)))
  .sort((a, b) => a.turn - b.turn);
const known = new Map(waiting.map(({ judgement }) => [judgement.candidate, judgement]));
export const conflicts = [];
let sending = false;
let lastTurn = waiting.at(-1)?.turn ?? 0;

export const unsent = () => waiting.length;

// The latest that this tab knows: its own, unless the card came with a later one.
export function judgementOf(card) {
  const own = known.get(card.key);
  const latest = !own || (own.time && card.judgement?.time > own.time) ? card.judgement : own;
  return latest ?? { id: null, decision: "open", form: "", note: "" };
}

export function save(card, changes) {
  const { id, decision, form, note } = judgementOf(card);
  const judgement = { candidate: card.key, decision, form, note, drawn: card.drawn, sample: card.sample ?? null };
  Object.assign(judgement, changes, { id: crypto.randomUUID(), replaces: id });
  const letter = { turn: (lastTurn = Math.max(Date.now(), lastTurn + 1)), name: card.form, judgement };
  waiting.push(letter);
  known.set(card.key, judgement);
  localStorage.setItem(PREFIX + judgement.id, JSON.stringify(letter));
  send();
}

function settle({ judgement }, saved) {
  if (known.get(judgement.candidate)?.id === judgement.id) {
    if (saved) known.set(judgement.candidate, saved);
    else known.delete(judgement.candidate);
  }
  waiting.shift();
}

function raiseConflict({ name, judgement: mine }, theirs) {
  const forget = () => localStorage.removeItem(PREFIX + mine.id);
  const nothingLost = (field) => !mine[field] || mine[field] === theirs[field];
  if (theirs?.decision === mine.decision && nothingLost("form") && nothingLost("note")) return forget();
  const described = (each) => [each.decision, each.form && `as “${each.form}”`, each.note && `(${each.note})`];
  const resolve = (useMine) => {
    conflicts.splice(conflicts.indexOf(resolve), 1);
    notice(mine.id);
    const card = { key: mine.candidate, form: name, judgement: theirs, drawn: mine.drawn, sample: mine.sample };
    const texts = { form: mine.form || theirs?.form || "", note: mine.note || theirs?.note || "" };
    if (useMine) save(card, { decision: mine.decision, ...texts });
    forget();
  };
  const [now, wanted] = [theirs ?? { decision: "open" }, mine].map((each) => described(each).filter(Boolean).join(" "));
  conflicts.push(resolve);
  notice(
    mine.id,
    `“${name}” was changed elsewhere and is now ${now}. Yours is not saved: ${wanted}.`,
    button(() => resolve(false), "Keep what is saved ", keycap("K")),
    button(() => resolve(true), "Save mine ", keycap("M")),
  );
}

export async function send() {
  if (sending) return;
  sending = true;
  while (waiting.length) {
    const letter = waiting[0];
    $("saved").textContent = "Saving…";
    try {
      settle(letter, (await call("judge", letter.judgement)).judgement);
      localStorage.removeItem(PREFIX + letter.judgement.id);
    } catch (failure) {
      if (failure.status === 409) {
        settle(letter, failure.body.current);
        raiseConflict(letter, failure.body.current);
      } else if (failure.status === 400 || failure.status === 413) {
        const { id } = letter.judgement;
        settle(letter, null);
        localStorage.removeItem(PREFIX + id);
        notice(id, `“${letter.name}” was not saved. ${failure.message}`, button(() => notice(id), "Dismiss"));
      } else {
        $("saved").textContent = `${number(waiting.length)} not saved`;
        const kept = `Not saved yet: ${counted(waiting.length, "judgement")}. This browser keeps trying.`;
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
