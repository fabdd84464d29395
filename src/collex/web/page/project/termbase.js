// The client's termbase: its terms are marked among the candidates, and the documents are checked against it.

import { go, hashOf, parameters } from "../address.js";
import { download, latestReader } from "../api.js";
import { $, button, element, fill, hint, link, number, showSection, showingFailure, table } from "../dom.js";
import { provenance } from "../made.js";
import { changeProject, project } from "./state.js";
import { acceptFiles, uploadList } from "./uploads.js";

const MEANINGS = {
  forbidden: "The termbase forbids these terms, and the documents use them.",
  "other translation": "These units lack the approved translation of a term.",
  variant: "The documents spell these terms otherwise than the termbase does.",
  unused: "The documents never use these terms.",
};

/** @param {Answers["findings"]} findings */
function showFindings({ counts, rows }) {
  const kinds = Object.keys(counts);
  const kind = kinds.find((each) => each === parameters().get("finding")) ?? kinds[0];
  const own = rows.filter((row) => row.finding === kind);
  const tab = (name) => element("a", { href: hashOf("termbase", { finding: name }), "aria-current": name === kind ? "page" : "false" }, `${name} `, element("small", {}, number(counts[name])));
  const where = ({ example, places }) => [element("bdi", {}, example), element("small", {}, places?.replaceAll("documents/", ""))];
  const columns = [
    ["term", "term", (row) => row.term],
    ...(kind === "unused" ? [] : [["found", "term", (row) => row.found], ["approved", "term", (row) => row.approved], ["times", "number", (row) => number(row.f)], ["where", "where", where]]),
  ];
  const save = button(showingFailure(() => download("output", { step: "check" }, "findings.xlsx")), "Save all as a workbook");
  fill(
    $("findings"),
    kinds.length ? element("div", { class: "line spread" }, element("nav", { "aria-label": "Findings" }, kinds.map(tab)), save) : hint("No findings: the documents agree with the termbase."),
    kind && [element("p", { class: "aside" }, MEANINGS[kind]), element("div", { class: "panel scrolling whole" }, table(columns, own), counts[kind] > own.length && hint(`The workbook has the other ${number(counts[kind] - own.length)}.`))],
    project.results.check && provenance(project.results.check),
  );
}

export function termbaseView() {
  const read = latestReader("findings", showFindings);
  let seen = "";
  acceptFiles($("termbase"), async (files) => {
    const name = await uploadList(files);
    if (name) (await changeProject("termbase", { name }), go("#termbase", { replace: true }));
  });

  function refresh() {
    const { termbase, results, is_lasting, has_corpus, job } = project;
    const news = JSON.stringify([termbase, results.check, has_corpus, Boolean(job)]);
    if (news === seen) return;
    seen = news;
    const marked = is_lasting && results.check && ["Its terms are marked among the candidates. ", link(hashOf("list", { kind: "not in the termbase" }), "List those that it lacks."), " "];
    $("termbase").classList.toggle("filled", Boolean(termbase));
    $("termbase-title").textContent = termbase ?? "Drop your client's termbase here";
    fill($("termbase-state"), termbase ? marked : "TBX, a workbook with a column for each language, or a list. collex marks the terms that it has, and checks the documents against it.");
    if (!has_corpus) $("termbase-state").append(is_lasting ? " The check follows when the documents are read." : " For that, start collex review with the corpus.");
    $("drop-termbase").hidden = !termbase;
    results.check ? read() : fill($("findings"));
  }

  $("drop-termbase").onclick = () => changeProject("termbase", { name: null });
  return {
    enter() {
      showSection("termbase");
      seen = "";
      refresh();
    },
    refresh,
  };
}
