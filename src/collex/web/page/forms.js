// Forms for the options of a verb. The server says which there are, so none is written here.

import { site } from "./api.js";
import { element, fill } from "./dom.js";
import { project } from "./project/state.js";

const CHOSEN_FROM_A_LIST = ["lang", "target_lang", "pos", "measure", "pattern"];
const OWN = "…";
let lists = 0;

export const fieldsOf = (verb, without = []) => site.forms[verb].filter((field) => !without.includes(field.name));

// The last choice turns the list into a field.
function withOwnPattern(list) {
  list.append(element("option", { value: OWN }, "a pattern of your own…"));
  list.addEventListener("change", (event) => {
    if (list.value !== OWN) return;
    event.stopPropagation();
    const field = element("input", { name: list.name, placeholder: "such as ADJ+ NOUN", autocomplete: "off" });
    list.replaceWith(field);
    field.focus();
  });
  return list;
}

function control(field, value, usual) {
  const { name, kind, choices, suggestions } = field;
  if (kind === "switch") return Object.assign(element("input", { name, type: "checkbox" }), { checked: Boolean(value) });
  const text = [value ?? []].flat().join("; ");
  if (kind === "file" || choices.length || CHOSEN_FROM_A_LIST.includes(name)) {
    const titles = { ...Object.fromEntries([...choices, ...(kind === "file" ? project.lists : [])].map((each) => [each, each])) };
    for (const [key, words] of Object.entries(suggestions)) titles[key] = name === "measure" || !words ? key : name === "pattern" ? `${key}: ${words}` : words;
    if (text) titles[text] ??= text;
    const options = Object.entries(titles).filter(([key]) => key !== usual || key === text);
    const first = element("option", { value: "" }, titles[usual] ?? usual ?? (kind === "file" && name !== "tagset" ? "none" : "automatic"));
    const list = element("select", { name }, first, options.map(([key, title]) => element("option", { value: key, title: suggestions[key] }, title)));
    return Object.assign(name === "pattern" ? withOwnPattern(list) : list, { value: text });
  }
  const numeric = kind === "number" && { type: "number", min: field.least, step: 1 };
  const list = Object.keys(suggestions).length ? `suggestions-${++lists}` : null;
  const input = element("input", { name, list, value: text, placeholder: usual ?? (field.example && `such as ${field.example.split("|").at(-1)}`), autocomplete: "off", ...numeric });
  return [input, list && element("datalist", { id: list }, Object.entries(suggestions).map(([key, words]) => element("option", { value: key }, words)))];
}

// `usual` has what holds where a field is left empty, if that is not its default. Help can be in `brief`, as a tooltip.
export function showFields(container, fields, values, { usual = {}, brief = false } = {}) {
  const labels = fields.map((field) => {
    const parts = [element("span", {}, field.label), control(field, values[field.name], usual[field.name] ?? field.default)];
    const attributes = { class: field.kind === "switch" ? "switch" : null, title: brief ? field.help : null };
    const label = element("label", attributes, field.kind === "switch" ? parts.reverse() : parts);
    return brief ? label : element("div", {}, label, element("small", {}, field.help));
  });
  fill(container, labels);
  // A pattern's own options are there only while it is chosen.
  container.oninput = () => {
    const pattern = container.querySelector("[name=pattern]")?.value || usual.pattern;
    fields.forEach(({ patterns }, at) => (labels[at].hidden = labels[at].querySelector("[name]").disabled = patterns.length > 0 && !patterns.includes(pattern)));
  };
  container.oninput();
}

// From a text as it is typed, or as an address has it.
export function parsed({ kind }, text) {
  if (kind === "switch") return true;
  if (kind === "number") return Number(text);
  if (kind === "numbers") return text.split(/[;,\s]+/).filter(Boolean).map((each) => (/^\d+$/.test(each) ? Number(each) : each));
  return kind === "texts" ? text.split(";").map((each) => each.trim()).filter(Boolean) : text;
}

// The values that were given, from a FormData or the parameters of an address.
export function valuesOf(fields, given) {
  const texts = fields.map((field) => [field, given.getAll(field.name).join(";").trim().toWellFormed()]);
  return Object.fromEntries(texts.filter(([, text]) => text).map(([field, text]) => [field.name, parsed(field, text)]));
}
