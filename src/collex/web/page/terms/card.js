// One candidate with its evidence.

import { hashOf } from "../address.js";
import { call } from "../api.js";
import { change } from "./changes.js";
import { concordanceLine } from "../concordance.js";
import { $, badge, element, fill, keycap, link, number } from "../dom.js";
import { formOf, judgementOf, translationOf, uncorrectedForm } from "./outbox.js";
import { about } from "./table.js";

const SEPARATOR = " | ";
const SURE = 0.9;
const NAMES = { f: "frequency", docs: "documents" };
const lines = new Map();
let shown = null;
let wanted = [];
let asking = false;
let problem = null;
const fields = [$("form"), $("translation"), $("note")];
const edited = new Set();

export const columnName = (name) => NAMES[name] ?? name;
// The measure "frequency" is f again.
export const figuresWith = (...names) => [...new Set(["f", "docs", ...names])].filter((name) => name !== "frequency");
export const hasEvidence = (card) => !about.corpus || lines.has(card.key);

// Asks until the server has the lines of all these cards.
export async function prefetch(cards) {
  wanted = cards.map((card) => card.key);
  if (asking || !about.corpus) return;
  asking = true;
  for (let keys; (keys = wanted.filter((key) => !lines.has(key))).length; ) {
    const answer = await call("lines", { keys }).catch(() => ({ lines: {}, error: problem }));
    const awaited = shown && !lines.has(shown.key);
    Object.entries(answer.lines).forEach((entry) => lines.set(...entry));
    problem = answer.error;
    if (awaited && (problem || lines.has(shown.key))) showEvidence();
    if (keys.some((key) => !lines.has(key))) await new Promise((resume) => setTimeout(resume, problem ? 5000 : 200));
  }
  asking = false;
}

function showEvidence() {
  const found = lines.get(shown.key) ?? [];
  const examples = found.length || !shown.examples ? [] : shown.examples.split(SEPARATOR);
  let hint = problem ?? "Searching the corpus…";
  if (!about.corpus) hint = "To see each candidate in its context, start collex review with the corpus.";
  else if (lines.has(shown.key)) hint = ["collex has counted no occurrence of this as a candidate. ", link(hashOf("lines", { q: formOf(shown) }), "Search for its words.")];
  fill(
    $("evidence"),
    found.length > 0 && element("ol", { class: "concordance", lang: about.lang }, found.map((line) => concordanceLine(line, shown, about.target_lang))),
    examples.map((text) => element("p", { class: "example", lang: about.lang, dir: "auto" }, text)),
    !found.length && !examples.length && element("p", { class: "hint" }, hint),
  );
  $("evidence").scrollTop = 0;
}

// A cell such as "T cells (12) | T-cell (3)".
function entriesOf(cell) {
  const entries = cell ? cell.split(SEPARATOR).slice(0, 12) : [];
  return entries.map((entry) => entry.match(/^(.*) \((\d+)\)$/s)?.slice(1) ?? [entry, ""]);
}

function usage(title, cell, choose) {
  const chip = ([text, count]) => {
    const content = [text === "∅" ? element("i", {}, "none") : text, " ", count && element("small", {}, number(Number(count)))];
    if (!choose) return element("span", { class: "chip" }, content);
    return element("button", { class: "chip", title: "Use this one", tabindex: -1, click: () => choose(text) }, content);
  };
  return cell && [element("dt", {}, title), element("dd", {}, entriesOf(cell).map(chip))];
}

const textsOf = (cell) => entriesOf(cell).map(([text]) => text);
const hasVariants = (card) => textsOf(card.variants).some((text) => text !== card.form || text !== formOf(card));

function use(field, text) {
  $(field).value = text;
  edited.add($(field));
  saveFields();
}

function useNext(field, cell, present) {
  const texts = textsOf(cell);
  if (texts.length) use(field, texts[(texts.indexOf(present) + 1) % texts.length]);
}

// The commonest spelling is often a plural, and the one for the glossary is mostly among the others.
export const useNextVariant = () => useNext("form", shown.variants, formOf(shown));
export const useNextTranslation = () => useNext("translation", shown.translations, translationOf(shown));

const useTranslation = (text) => use("translation", text);
const savedTexts = () => ({ ...judgementOf(shown), translation: translationOf(shown) });
const isTranslated = () => about.translated || typeof judgementOf(shown).translation === "string";

// The certainty is that of the table's own proposal.
function certaintyText() {
  const text = translationOf(shown);
  if (!text) return shown.translation ? "emptied by you" : "no translation";
  if (text !== shown.translation) return "your choice";
  if (shown.certainty === undefined) return "";
  return `${shown.certainty >= SURE ? "sure" : "not sure"}, ${Math.floor(100 * shown.certainty + 1e-4)} %`;
}

function showTranslation() {
  $("translated").hidden = $("translation").parentElement.hidden = !isTranslated();
  $("target").textContent = translationOf(shown);
  $("certainty").textContent = certaintyText();
}

function showSavedTexts() {
  const judgement = savedTexts();
  fields.filter((field) => field !== document.activeElement).forEach((field) => (field.value = judgement[field.id]));
  $("form").placeholder = uncorrectedForm(shown);
  $("term").textContent = formOf(shown);
  showTranslation();
}

export function showCard(card, origin) {
  const same = card?.key === shown?.key;
  if (!same) leaveFields();
  shown = card;
  $("card").hidden = !card;
  if (!card) return;
  const { decision, fields: named = {} } = judgementOf(card);
  const figures = figuresWith(about.measure).filter((name) => name in card.numbers);
  const figure = (name, value) => element("span", {}, `${name} `, element("b", {}, number(value)));
  fill($("origin"), origin, decision !== "open" && card.drawn !== "random" && badge(decision));
  fill($("numbers"), figures.map((name) => figure(columnName(name), card.numbers[name])), card.rank && figure("rank", card.rank));
  showSavedTexts();
  if (same) return;
  fill(
    $("usage"),
    card.known && usage("In the termbase", card.known_translation ?? "yes", card.known_translation && useTranslation),
    usage(["Translations ", keycap("T")], card.translations, useTranslation),
    hasVariants(card) && usage(["Variants ", keycap("V")], card.variants, (text) => use("form", text)),
    usage("Supplements", card.supplements),
    usage("Kind", card.kind),
    usage("Abbreviation", card.abbreviation),
    usage("Stands for", card.stands_for),
    Object.entries(named).map(([name, text]) => [element("dt", {}, name), element("dd", {}, String(text))]),
  );
  showEvidence();
}

// A form, translation or note is saved as soon as its field is left, with or without a decision.
export function saveFields() {
  if (!shown) return;
  const now = savedTexts();
  const texts = Object.fromEntries([...edited].map((field) => [field.id, field.value.trim().toWellFormed()]));
  edited.clear();
  // Giving one's form again makes it the later one, against another annotator's.
  const typed = Boolean(texts.form);
  if (typed || Object.keys(texts).some((name) => texts[name] !== now[name])) change(shown, { ...texts, typed, drawn: "list", sample: null });
  showSavedTexts();
}

function leaveFields() {
  saveFields();
  fields.forEach((field) => field.blur());
}

// Enter saves what the field holds, even the form that was shown. Escape drops it.
export function endEdit(field, keep) {
  if (keep) edited.add(field);
  else edited.delete(field);
}

export function editForm() {
  $("form").value = formOf(shown);
  $("form").focus();
}

export function editTranslation() {
  $("translation").focus();
  $("translation").select();
}

for (const field of fields) {
  field.addEventListener("input", () => edited.add(field));
  // A field keeps the focus while another window is in front, and the edit goes on afterwards.
  field.addEventListener("blur", () => field === document.activeElement || saveFields());
}
addEventListener("pagehide", saveFields);
if (about.lang) $("term").lang = about.lang;
if (about.target_lang) $("target").lang = $("translation").lang = about.target_lang;
