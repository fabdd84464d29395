// The search box, and the views of a word. The address holds the word and all options, so Back and links work.

import { go, hashOf, parameters, viewName } from "../address.js";
import { call } from "../api.js";
import { $, button, element, fill, find, findAll, hint, link, parentOf, showSection, showingFailure, targetOf } from "../dom.js";
import { valuesOf } from "../form-values.js";
import { fieldsOf, showFields } from "../forms.js";
import { provenance } from "../made.js";
import { project } from "../project/state.js";
import { createAsker } from "../questions.js";
import { comparison } from "./comparison.js";
import { withoutKey } from "./conditions.js";
import { lines } from "./lines.js";
import { ORIGIN, profile } from "./profile.js";
import { isCqlOrWildcard } from "./queries.js";
import { similar } from "./similar.js";
import { chosenSubcorpus, corpusStamp, loadKeys, showSubcorpusChoice, subcorpora } from "./subcorpora.js";
import { loadTicks } from "./ticks.js";

// Each has its `verb`, the options that are `notInForm`, the kinds of file that it `saves`, and `show`.
// It may have `controls` of its own, `options` beyond the address's, and `lacks`, which says what is still needed.
const VIEWS = { profile, lines, compare: comparison, similar, subcorpora };
export const WORD_VIEWS = Object.keys(VIEWS);
const TITLES = { html: "Save as a page", xlsx: "Save as a workbook" };
const { ask, stop } = createAsker($("word-waiting"));
const saving = createAsker($("word-saving"));
const form = $("word-form");
const optionsPanel = /** @type {HTMLDetailsElement} */ (parentOf($("word-fields")));
const visited = new Map(); // the last address of each view
const opened = new Map(); // by address, the rows that were open and how far the page was scrolled
/** @type {string | null} */
let shownAt = null;
const main = find("main");

function welcome() {
  if (!project.has_corpus) return hint(project.is_lasting ? ["Words can be looked up once the documents are read. ", link("#documents", "Go to the documents.")] : "To look up words, start collex review with the corpus.");
  const rows = [
    ["a word", "in any form: its profile, by relation"],
    ["give up", "a verb with its particle"],
    ["take * look", "a phrase, with * for one word or ... for up to five: its lines"],
    ['[upos="ADJ"] [lemma="rain"]', "CQL, with word, lemma, tag, upos and deprel"],
  ];
  return element("div", { class: "welcome" }, element("h2", {}, "What goes with a word?"), element("dl", {}, rows.map(([typed, text]) => [element("dt", {}, typed), element("dd", {}, text)])));
}

function showControls(view, query, options) {
  form.q.value = query;
  const where = view === comparison ? withoutKey(options.where ?? [], options.by) : (options.where ?? []);
  showSubcorpusChoice(where);
  fill($("word-controls"), view.controls?.(options));
  showFields($("word-fields"), fieldsOf(view.verb, ["where", ...view.notInForm]), options, { brief: true, usual: view.usual });
  optionsPanel.hidden = !$("word-fields").childElementCount;
  if (fieldsOf(view.verb, ["where", ...view.notInForm]).some(({ name }) => name in options && !["pos", "pattern"].includes(name))) optionsPanel.open = true;
  showTabs(parameters().get("of") ?? query, where);
}

// A tab leads to the same word and subcorpus, as that view last showed them.
function showTabs(q, where) {
  const topic = JSON.stringify([q, where]);
  if (!parameters().get("of")) visited.set(viewName(), { topic, address: location.hash });
  find("#areas a[data-area=words]").href = location.hash;
  for (const tab of findAll("#bar [data-area=words] a:not([href='#entries'])")) {
    const name = tab.hash.slice(1).split("?")[0];
    const pos = VIEWS[name].verb !== "kwic" && (parameters().get("pos") ?? parameters().get("class"));
    tab.href = visited.get(name)?.topic === topic ? visited.get(name).address : hashOf(name, { q, pos, where });
  }
}

const rowsOfResult = () => findAll("#word-result .group details");

function keepPlace() {
  if (shownAt) opened.set(shownAt, { rows: rowsOfResult().map((row) => row.open), top: main.scrollTop });
  shownAt = null;
}

function restorePlace() {
  const { rows = [], top = 0 } = opened.get((shownAt = location.hash)) ?? {};
  rowsOfResult().forEach((row, at) => rows[at] && find("summary", row).click());
  main.scrollTo(0, top);
  if (document.activeElement === document.body) main.focus({ preventScroll: true });
}

function showAnswer(view, question, answer) {
  if (answer.error) {
    const instead = answer.error_kind === "NoProfile" && [" ", link(hashOf("lines", { q: question.query, where: question.options.where }), "Search for its lines.")];
    return fill($("word-result"), element("p", { class: answer.error.includes("\n") ? "pointed" : "hint", role: "alert" }, answer.error, instead));
  }
  const save = showingFailure(async (kind) => {
    const { offset, limit, ...options } = question.options;
    const saved = await saving.save({ ...question, options, save: kind }, `${question.query} ${viewName()}`);
    if (saved?.error) throw new Error(saved.error);
  });
  const footer = element("div", { class: "line spread" }, element("div", {}, provenance(answer)), element("div", { class: "line" }, view.saves.map((kind) => button(() => save(kind), TITLES[kind]))));
  fill($("word-result"), view.show(answer.result, question), footer);
}

// Conditions are a list from the start, since a value may hold any separator.
const withSubcorpus = (options, where) => (where.length ? { ...options, where } : options);

async function show() {
  const [view, address] = [VIEWS[viewName()], location.hash];
  const query = (parameters().get("q") ?? "").trim();
  const given = withSubcorpus(valuesOf(fieldsOf(view.verb, ["where"]), parameters()), parameters().getAll("where"));
  showControls(view, query, given);
  $("word-result").removeAttribute("aria-busy");
  if (project.has_corpus) {
    const keys = loadKeys().then((isNew) => isNew && address === location.hash && showControls(view, form.q.value, given));
    if (view.needsKeys) await keys;
    if (address !== location.hash) return;
  }
  if (!query || !project.has_corpus) return fill($("word-result"), welcome()), form.q.focus();
  if (view.lacks?.(given)) return fill($("word-result"), hint(view.lacks(given)));
  const question = { verb: view.verb, query, options: { ...view.options?.(), ...given } };
  $("word-result").setAttribute("aria-busy", "true");
  const [answer] = await Promise.all([ask(question), loadTicks()]);
  if (!answer || address !== location.hash) return;
  $("word-result").removeAttribute("aria-busy");
  showAnswer(view, question, answer);
  restorePlace();
}

function search() {
  const [data, name] = [new FormData(form), viewName()];
  const query = form.q.value.trim().toWellFormed();
  const isSameWord = query === parameters().get("q");
  const target = isCqlOrWildcard(query) && VIEWS[name].verb !== "kwic" ? "lines" : name;
  const values = withSubcorpus(valuesOf(fieldsOf(VIEWS[target].verb, isSameWord ? ["where"] : ["where", "pos", "pattern"]), data), chosenSubcorpus());
  const origin = isSameWord && Object.fromEntries([...ORIGIN, "node"].map((key) => [key, parameters().get(key)]));
  go(hashOf(target, { q: query, ...(VIEWS[target].read?.(data, values) ?? values), ...origin }));
}

form.onsubmit = (event) => (event.preventDefault(), search());
form.onchange = (event) => targetOf(event).matches("select:not([data-waits]), [type=checkbox], [type=number]") && form.q.value.trim() && search();

/** @type {string | undefined} */
let corpus;
export const wordsView = {
  enter() {
    showSection("words");
    keepPlace();
    corpus = corpusStamp();
    if (project.has_corpus) call("prepare").catch(() => {});
    show();
  },
  // Not while another word is being typed.
  refresh: () => corpus !== corpusStamp() && form.q.value === (parameters().get("q") ?? "") && wordsView.enter(),
  leave() {
    keepPlace();
    stop();
    $("word-result").removeAttribute("aria-busy");
  },
};
