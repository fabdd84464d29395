// One candidate with its evidence.

import { about, call } from "./api.js";
import { $, badge, element, fill, keycap, number } from "./dom.js";
import { judgementOf, save } from "./outbox.js";

const SEPARATOR = " | ";
const NAMES = { f: "frequency", docs: "documents" };
const lines = new Map();
let shown = null;
let wanted = [];
let asking = false;
let problem = null;

export const columnName = (name) => NAMES[name] ?? name;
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

// A verb may stand far from its phrase. On one line both ends show, and the middle gives way.
function marked(match) {
  const words = match.split(" ");
  const [start, end] = [3, Math.max(4, shown.key.split(" ").length)];
  if (words.length <= start + end + 1) return match;
  const middle = element("span", { class: "middle" }, element("span", {}, words.slice(start, -end).join(" ")));
  return [words.slice(0, start).join(" "), " ", middle, " ", words.slice(-end).join(" ")];
}

function concordanceLine({ document: source, left, match, right, times }) {
  const gap = /^[,.;:!?)\]]/.test(right) ? "" : " ";
  return element(
    "li",
    { dir: "auto", title: `${left} ${match}${gap}${right}` },
    element("span", { class: "left" }, element("span", {}, left)),
    " ",
    element("span", { class: "right" }, element("mark", {}, marked(match)), gap, right),
    " ",
    element("span", { class: "source", title: source }, times > 1 && `${times}× `, String(source ?? "").split(/[\\/]/).at(-1)),
  );
}

function showEvidence() {
  const found = lines.get(shown.key) ?? [];
  const examples = found.length || !shown.examples ? [] : shown.examples.split(SEPARATOR);
  let hint = problem ?? "Searching the corpus…";
  if (!about.corpus) hint = "Start collex review with --corpus to see each candidate in its context.";
  else if (lines.has(shown.key)) hint = "The corpus has no lines for this candidate.";
  fill(
    $("evidence"),
    found.length > 0 && element("ol", { class: "concordance", lang: about.lang }, found.map(concordanceLine)),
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
    return element("button", { class: "chip", title: "Use this form", tabindex: -1, click: () => choose(text) }, content);
  };
  return cell && [element("dt", {}, title), element("dd", {}, entriesOf(cell).map(chip))];
}

function useForm(text) {
  $("form").value = text;
  saveFields();
  $("term").textContent = text;
}

// The commonest spelling is often a plural, and the one for the glossary is mostly among the others.
export function useNextVariant() {
  const texts = entriesOf(shown.variants).map(([text]) => text);
  if (texts.length) useForm(texts[(texts.indexOf($("form").value || shown.form) + 1) % texts.length]);
}

export function showCard(card, origin) {
  const same = card?.key === shown?.key;
  if (!same) saveFields();
  shown = card;
  $("card").hidden = !card;
  if (!card) return;
  const { decision, form, note } = judgementOf(card);
  const figures = [...new Set(["f", "docs", about.measure])].filter((name) => name in card.numbers);
  const figure = (name, value) => element("span", {}, `${name} `, element("b", {}, number(value)));
  fill($("origin"), origin, decision !== "open" && card.drawn !== "random" && badge(decision));
  fill($("numbers"), figures.map((name) => figure(columnName(name), card.numbers[name])), card.rank && figure("rank", card.rank));
  if (same && document.activeElement.matches("input")) return;
  $("form").value = $("form").defaultValue = form;
  $("note").value = $("note").defaultValue = note;
  $("term").textContent = form || card.form;
  if (same) return;
  $("form").placeholder = card.form;
  fill(
    $("usage"),
    usage(["Variants ", keycap("V")], card.variants, useForm),
    usage("Supplements", card.supplements),
    usage("Abbreviation", card.abbreviation),
    usage("Stands for", card.stands_for),
  );
  showEvidence();
}

// A form or note is saved as soon as its field is left, with or without a decision.
export function saveFields() {
  const edited = [$("form"), $("note")].filter((field) => field.value !== field.defaultValue);
  if (!shown || !edited.length) return;
  const texts = Object.fromEntries(edited.map((field) => [field.id, field.value.trim().toWellFormed()]));
  if (texts.form === shown.form) texts.form = "";
  edited.forEach((field) => (field.value = field.defaultValue = texts[field.id]));
  const now = judgementOf(shown);
  if (Object.keys(texts).some((name) => texts[name] !== now[name])) save(shown, { ...texts, drawn: "list", sample: null });
}

export function editForm() {
  $("form").value ||= shown.form;
  $("form").focus();
}

$("form").addEventListener("blur", saveFields);
$("note").addEventListener("blur", saveFields);
addEventListener("pagehide", saveFields);
if (about.lang) $("term").lang = about.lang;
