// Judgements that the server refused, mostly since another tab had changed the candidate.

import { on } from "../api.js";
import { change } from "./changes.js";
import { button, keycap, notice } from "../dom.js";
import { mergeJudgements } from "./judgements.js";
import { forget } from "./outbox.js";

// For each open conflict, the function that settles it.
/** @type {((useMine: boolean) => void)[]} */
export const conflicts = [];

const withTranslation = (text) => typeof text === "string" && (text ? `with the translation “${text}”` : "without a translation");

function raiseConflict(name, mine, theirs, asShown) {
  const { merged, isSaved } = mergeJudgements(mine, theirs, asShown);
  if (isSaved) return forget(mine);
  const describe = (each) => [each.decision, each.form && `as “${each.form}”`, withTranslation(each.translation), each.note && `(${each.note})`];
  const resolve = (useMine) => {
    conflicts.splice(conflicts.indexOf(resolve), 1);
    notice(mine.id);
    const card = { key: mine.candidate, form: name, numbers: {}, judgement: theirs, drawn: mine.drawn, sample: mine.sample };
    if (useMine) change(card, merged);
    forget(mine);
  };
  const [now, wanted] = [theirs ?? { decision: "open" }, { ...mine, translation: merged.translation }].map((each) => describe(each).filter(Boolean).join(" "));
  conflicts.push(resolve);
  notice(
    mine.id,
    `“${name}” was changed elsewhere and is now ${now}. Yours is not saved: ${wanted}.`,
    button(() => resolve(false), "Keep what is saved ", keycap("K")),
    button(() => resolve(true), "Save mine ", keycap("M")),
  );
}

on("refused", ({ name, judgement, asShown, failure }) => {
  if (failure.status === 409) return raiseConflict(name, judgement, failure.body.current, asShown);
  forget(judgement);
  notice(judgement.id, `“${name}” was not saved. ${failure.message}`, button(() => notice(judgement.id), "Dismiss"));
});
