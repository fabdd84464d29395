// The glossary: what it will hold, and its download.

import { about, reader, request } from "./api.js";
import { $, counted, element, fill, number } from "./dom.js";
import { unsent } from "./outbox.js";

const choices = $("choices");
const extent = $("extent");
const chosen = () => ({
  rule: choices.rule.value,
  annotator: choices.annotator.value || null,
  top: extent.top.value >= 1 ? Math.floor(extent.top.value) : null,
  unvetted: Boolean(extent.unvetted.value),
});

async function download({ kind, tbx }) {
  $("exported").textContent = "Writing…";
  try {
    if (unsent()) throw new Error("Some judgements are not saved yet. Export when they are.");
    const response = await request(`export/${kind}`, { ...chosen(), ...(tbx && { tbx: Number(tbx) }) }, 3600);
    element("a", { href: URL.createObjectURL(await response.blob()), download: `terms.${kind}` }).click();
    const size = counted(Number(response.headers.get("Collex-Terms")), "term");
    $("exported").textContent = `terms.${kind}, with ${size}, is among your downloads.`;
  } catch (failure) {
    $("exported").textContent = failure.message;
  }
}

function contents({ annotators, terms, yours, left_out, without_row, clashes, retranslated, repeated }) {
  const size = element("b", {}, `The file will hold ${counted(terms, "term")}`);
  if (!annotators) return [size, ", as the table has them. Your decisions and corrections do not count."];
  const ofSeveral = annotators.length > 1 && !choices.annotator.value;
  return [
    size,
    terms > yours && !choices.annotator.value ? `: ${number(yours)} that you accepted, and ${number(terms - yours)} that only others did. ` : ". ",
    ofSeveral && left_out > 0 && `The rule leaves out ${number(left_out)} that someone accepted. `,
    without_row > 0 && `This table lacks ${number(without_row)} of the terms, listed last. `,
    repeated.length > 0 && `More than one entry reads “${repeated.slice(0, 5).join("”, “")}”. `,
    clashes > 0 && [element("a", { href: "#annotators" }, `Annotators corrected ${counted(clashes, "term")} differently`), ", and the later form counts. "],
    retranslated > 0 && [element("a", { href: "#annotators" }, `Annotators translated ${counted(retranslated, "term")} differently`), ", and the later one counts."],
  ];
}

function preview({ annotators = [], terms, first }) {
  const columns = [
    ["term", "term", "term"],
    first.some((term) => term.translation) && ["translation", "translation", "term translation"],
    annotators.length > 1 && ["accepted by", "accepted_by"],
    ["note", "note", "note"],
  ].filter(Boolean);
  const row = (term) => element("tr", {}, columns.map(([, name, kind]) => element("td", { class: kind }, element("bdi", {}, term[name]))));
  const heads = element("tr", {}, columns.map(([title]) => element("th", { scope: "col" }, title)));
  return [
    element("table", {}, element("thead", {}, heads), element("tbody", {}, first.map(row))),
    terms > first.length && element("p", { class: "hint" }, `And ${number(terms - first.length)} more.`),
  ];
}

export function exportView() {
  const buttons = [...$("export").querySelectorAll("button")];
  const read = reader("glossary", (answer) => {
    const { annotators = [] } = answer;
    const listed = [...choices.annotator.options].map((option) => option.value);
    const unlisted = annotators.filter((name) => !listed.includes(name));
    choices.annotator.append(...unlisted.map((name) => element("option", { value: name }, name === about.annotator ? `${name} (you)` : name)));
    choices.hidden = annotators.length < 2;
    choices.rule.disabled = Boolean(choices.annotator.value);
    fill($("exportable"), contents(answer));
    fill($("preview"), preview(answer));
    $("preview").hidden = !answer.terms;
    buttons.forEach((each) => (each.disabled = !answer.terms));
  });
  const refresh = () => read(chosen());
  const enter = () => {
    fill($("exported"));
    fill($("exportable"), "Counting…");
    buttons.forEach((each) => (each.disabled = false));
  };
  buttons.forEach((each) => (each.onclick = () => download(each.dataset)));
  for (const form of [extent, choices]) {
    form.addEventListener("input", () => (enter(), refresh()));
    form.addEventListener("submit", (event) => event.preventDefault());
  }
  $("no-language").hidden = Boolean(about.lang);
  return { section: "export", enter, refresh };
}
