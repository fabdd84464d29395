// The client's termbase: its terms are marked among the candidates, and the documents are checked against it.

import { go, hashOf, parameters } from "../address.js";
import { download, reader } from "../api.js";
import { $, attempt, button, element, fill, hint, link, number, showSection, table } from "../dom.js";
import { howMade } from "../made.js";
import { act, project } from "./state.js";
import { takesFiles, uploadList } from "./uploads.js";

const MEANINGS = {
  forbidden: "The termbase forbids these terms, and the documents use them.",
  "other translation": "These units lack the approved translation of a term.",
  variant: "The documents spell these terms otherwise than the termbase does.",
  unused: "The documents never use these terms.",
};

function showFindings({ counts, rows }) {
  const kinds = Object.keys(counts);
  const kind = kinds.includes(parameters().get("finding")) ? parameters().get("finding") : kinds[0];
  const own = rows.filter((row) => row.finding === kind);
  const tab = (name) => element("a", { href: hashOf("termbase", { finding: name }), "aria-current": name === kind ? "page" : "false" }, `${name} `, element("small", {}, number(counts[name])));
  const where = ({ example, places }) => [element("bdi", {}, example), element("small", {}, places?.replaceAll("documents/", ""))];
  const columns = [
    ["term", "term", (row) => row.term],
    ...(kind === "unused" ? [] : [["found", "term", (row) => row.found], ["approved", "term", (row) => row.approved], ["times", "number", (row) => number(row.f)], ["where", "where", where]]),
  ];
  const save = button(attempt(() => download("output", { step: "check" }, "findings.xlsx")), "Save all as a workbook");
  fill(
    $("findings"),
    kinds.length ? element("div", { class: "line spread" }, element("nav", { "aria-label": "Findings" }, kinds.map(tab)), save) : hint("No findings: the documents agree with the termbase."),
    kind && [element("p", { class: "aside" }, MEANINGS[kind]), element("div", { class: "panel scrolling whole" }, table(columns, own), counts[kind] > own.length && hint(`The workbook has the other ${number(counts[kind] - own.length)}.`))],
    project.results.check && howMade(project.results.check),
  );
}

export function termbaseView() {
  const read = reader("findings", showFindings);
  let seen = null;
  takesFiles($("termbase"), async (files) => {
    const name = await uploadList(files);
    if (name) (await act("termbase", { name }), go("#termbase", { replace: true }));
  });

  function refresh() {
    const { termbase, results, is_lasting, has_corpus, job } = project;
    const news = JSON.stringify([termbase, results.check, Boolean(job)]);
    if (news === seen) return;
    seen = news;
    const marked = is_lasting && results.check && ["Its terms are marked among the candidates. ", link(hashOf("list", { kind: "not in the termbase" }), "List those that it lacks."), " "];
    $("termbase").classList.toggle("filled", Boolean(termbase));
    $("termbase-title").textContent = termbase ?? "Drop your client's termbase here";
    fill($("termbase-state"), termbase ? marked : "TBX, a workbook with a column for each language, or a list. collex marks the terms that it has, and checks the documents against it.");
    if (!has_corpus) $("termbase-state").append(is_lasting ? " The check follows when there are documents." : " For that, start collex review with the corpus.");
    $("drop-termbase").hidden = !termbase;
    results.check ? read() : fill($("findings"));
  }

  $("drop-termbase").onclick = () => act("termbase", { name: null });
  return {
    enter() {
      showSection("termbase");
      seen = null;
      refresh();
    },
    refresh,
  };
}
