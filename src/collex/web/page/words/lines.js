// A concordance, page by page. A line can be ticked as an example, for the collocation that led here.

import { hashOf, parameters } from "../address.js";
import { concordanceLine } from "../concordance.js";
import { counted, element, link, number } from "../dom.js";
import { heading, sourceOf } from "./profile.js";
import { tickBox } from "./ticks.js";

const PAGE = 50;

function show({ settings, rows }, { query, options }, notes) {
  const address = parameters();
  const origin = Object.fromEntries(["of", "class", "group", "row", "f"].map((key) => [key, address.get(key)]));
  const item = { word: origin.of ?? query, pos: origin.class ?? "", group: origin.group ?? "", collocation: origin.row ?? "", f: Number(origin.f) || 0 };
  const { offset = 0, limit, ...others } = options;
  const total = Math.min(settings.total, options.sample ?? Infinity);
  const turn = (text, first) => (first >= 0 && first < total ? element("a", { class: "button", href: hashOf("lines", { q: query, ...others, offset: first || null, ...origin }) }, text) : null);

  function line(row) {
    const node = concordanceLine(row, { key: settings.candidate, form: query }, settings.target_lang);
    const example = `${row.left} ${row.match}${/^[,.;:!?)\]]/.test(row.right) ? "" : " "}${row.right}`.trim();
    node.prepend(tickBox({ ...item, example, source: sourceOf(row.document) }));
    return node;
  }

  const how = notes.at(-1)?.text.match(/\((.*)\)\.$/)?.[1];
  const back = origin.of && [" ", link(hashOf("profile", { q: origin.of, pos: origin.class, where: options.where }), `The profile of ${origin.of}`)];
  const range = rows.length ? `${number(offset + 1)}–${number(offset + rows.length)} of ${number(total)}` : "none";
  return [
    heading(origin.row ?? query, {}, `${counted(settings.total, "line")}${how && !origin.row ? `: ${how}` : ""}.`, back),
    element("ol", { class: options.context ? "panel concordance tickable wrapped" : "panel concordance tickable", lang: settings.lang }, rows.map(line)),
    element("div", { class: "pager" }, element("span", { class: "range" }, range), turn("Previous", offset ? Math.max(offset - limit, 0) : -1), turn("Next", offset + limit)),
  ];
}

export const lines = {
  verb: "kwic",
  notInForm: ["by", "offset", "limit"],
  usual: { sort: "as in the corpus", pattern: "any" },
  saves: ["xlsx"],
  options: () => ({ limit: PAGE }),
  show,
};
