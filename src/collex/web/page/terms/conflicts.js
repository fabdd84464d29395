// Judgements that the server refused, mostly since another tab had changed the candidate.

import { events } from "../api.js";
import { change } from "./changes.js";
import { button, keycap, notice } from "../dom.js";
import { forget } from "./outbox.js";

// For each open conflict, the function that settles it.
export const conflicts = [];

const withTranslation = (text) => typeof text === "string" && (text ? `with the translation “${text}”` : "without a translation");

function raiseConflict(name, mine, theirs, asShown) {
  const translation = (asShown ? (theirs?.translation ?? mine.translation) : (mine.translation ?? theirs?.translation)) ?? null;
  const nothingLost = (field) => !mine[field] || mine[field] === theirs[field];
  if (theirs?.decision === mine.decision && nothingLost("form") && nothingLost("note") && translation === theirs.translation) return forget(mine);
  const described = (each) => [each.decision, each.form && `as “${each.form}”`, withTranslation(each.translation), each.note && `(${each.note})`];
  const resolve = (useMine) => {
    conflicts.splice(conflicts.indexOf(resolve), 1);
    notice(mine.id);
    const card = { key: mine.candidate, form: name, numbers: {}, judgement: theirs, drawn: mine.drawn, sample: mine.sample };
    const texts = { form: mine.form || theirs?.form || "", note: mine.note || theirs?.note || "", translation };
    if (useMine) change(card, { decision: mine.decision, ...texts });
    forget(mine);
  };
  const [now, wanted] = [theirs ?? { decision: "open" }, { ...mine, translation }].map((each) => described(each).filter(Boolean).join(" "));
  conflicts.push(resolve);
  notice(
    mine.id,
    `“${name}” was changed elsewhere and is now ${now}. Yours is not saved: ${wanted}.`,
    button(() => resolve(false), "Keep what is saved ", keycap("K")),
    button(() => resolve(true), "Save mine ", keycap("M")),
  );
}

events.addEventListener("refused", ({ detail: { name, judgement, asShown, failure } }) => {
  if (failure.status === 409) return raiseConflict(name, judgement, failure.body.current, asShown);
  forget(judgement);
  notice(judgement.id, `“${name}” was not saved. ${failure.message}`, button(() => notice(judgement.id), "Dismiss"));
});
