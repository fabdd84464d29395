// The judgements of this tab, and its undoing of them. Each waits in the browser's storage until the server has answered it.

/** @type {Judgement} */
const UNJUDGED = { id: null, decision: "open", form: "", note: "", translation: null };

/**
 * The queue of unsent judgements, and what they make of each card.
 * @param {Storage} storage
 * @param {string} prefix of this queue's keys in the storage
 * @param {boolean} isTranslated whether the table has translations
 */
export function openOutbox(storage, prefix, isTranslated) {
  // What a closed tab left behind comes first. An open tab may send it too: the id makes that harmless.
  /** @type {OutboxEntry[]} */
  const waiting = Object.keys(storage)
    .filter((name) => name.startsWith(prefix))
    .map((name) => JSON.parse(storage.getItem(name) ?? "null"))
    .filter(Boolean) // another tab may have sent and removed one just now
    .sort((a, b) => a.turn - b.turn);
  // By key: the id of this tab's last entry, the judgement that it leads to, and the store's revision once it is saved.
  /** @type {Map<string, { id: string, judgement: Judgement | null, revision: number }>} */
  const own = new Map();
  /** @param {OutboxEntry} entry */
  const expect = ({ judgement, restored = judgement }) => own.set(judgement.candidate, { id: judgement.id, judgement: restored, revision: Infinity });
  waiting.forEach(expect);
  let lastTurn = waiting.at(-1)?.turn ?? 0;

  /**
   * This tab's own judgement, unless the card came with a later one.
   * @param {Card} card
   */
  function judgementOf(card) {
    const mine = own.get(card.key);
    return (mine && mine.revision >= (card.revision ?? 0) ? mine : card).judgement ?? UNJUDGED;
  }

  /**
   * The form that was shown at the decision, or without a decision the table's.
   * @param {Card} card
   */
  function uncorrectedForm(card) {
    const { decision, shown } = judgementOf(card);
    return (["accepted", "rejected"].includes(decision) && shown) || card.form;
  }

  /** @param {Card} card */
  const formOf = (card) => judgementOf(card).form || uncorrectedForm(card);

  /**
   * The translation that was accepted, chosen, typed or emptied, or else the table's.
   * @param {Card} card
   */
  const translationOf = (card) => judgementOf(card).translation ?? card.translation ?? "";

  /**
   * Queues the card's judgement with these changes, and gives its new id.
   * @param {Card} card
   * @param {Partial<Judgement>} changes
   */
  function add(card, changes) {
    const { id, decision, form, note, translation } = judgementOf(card);
    const unchanged = { decision, form, note, translation, shown: uncorrectedForm(card), drawn: card.drawn, sample: card.sample ?? null };
    const judgement = { ...unchanged, ...changes, candidate: card.key, id: crypto.randomUUID(), replaces: id };
    // Accepting keeps the translation that was shown. In a conflict that counts for less than a choice.
    const asShown = isTranslated && changes.decision === "accepted" && typeof judgement.translation !== "string";
    if (asShown) judgement.translation = card.translation ?? "";
    return enqueue({ name: formOf(card), judgement, asShown });
  }

  /**
   * Queues the undoing of a judgement. The server restores what was before, which the card shows meanwhile.
   * @param {Card} card
   * @param {string} undoes the judgement's id
   * @param {Judgement} restored
   */
  function addUndo(card, undoes, restored) {
    const judgement = { ...restored, candidate: card.key, id: crypto.randomUUID(), undoes };
    enqueue({ name: formOf(card), judgement, restored, asShown: false });
  }

  /** @param {Omit<OutboxEntry, "turn">} parts */
  function enqueue(parts) {
    lastTurn = Math.max(Date.now(), lastTurn + 1);
    const entry = { turn: lastTurn, ...parts };
    waiting.push(entry);
    expect(entry);
    storage.setItem(prefix + entry.judgement.id, JSON.stringify(entry));
    return entry.judgement.id;
  }

  /**
   * Takes the first entry off the queue. It stays in the storage until `forget`.
   * @param {Judgement | null} saved what the server now has
   * @param {number} revision of the store that has it. A card of a later revision counts instead
   */
  function settleFirst(saved, revision) {
    const sent = waiting.shift()?.judgement;
    if (sent && own.get(sent.candidate)?.id === sent.id) own.set(sent.candidate, { id: sent.id, judgement: saved, revision });
  }

  /** @param {Judgement} judgement */
  const forget = (judgement) => storage.removeItem(prefix + judgement.id);

  return { waiting, judgementOf, uncorrectedForm, formOf, translationOf, add, addUndo, settleFirst, forget };
}

/**
 * What saving a refused judgement over another tab's would store, and whether the other tab's already says all of that.
 * @param {Judgement} mine
 * @param {Judgement | null} theirs
 * @param {boolean} asShown whether my translation was only accepted as it was shown
 */
export function mergeJudgements(mine, theirs, asShown) {
  const translation = (asShown ? (theirs?.translation ?? mine.translation) : (mine.translation ?? theirs?.translation)) ?? null;
  const merged = { decision: mine.decision, form: mine.form || theirs?.form || "", note: mine.note || theirs?.note || "", translation };
  return { merged, isSaved: Object.entries(merged).every(([name, value]) => theirs?.[name] === value) };
}
