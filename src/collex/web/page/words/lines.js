// A concordance, page by page. A line can be ticked as an example, for the collocation that led here.

import { hashOf, parameters } from "../address.js";
import { concordanceLine } from "../concordance.js";
import { counted, element, fill, find, labelled, link, number } from "../dom.js";
import { ORIGIN, heading, sourceOf } from "./profile.js";
import { guessEntry } from "./queries.js";
import { tickBox, ticked } from "./ticks.js";

const PAGE = 50;
const WIDEST_ALIGNED = 20; // tokens of context

function show({ settings, rows }, { query, options }) {
  const address = parameters();
  const origin = Object.fromEntries(ORIGIN.map((key) => [key, address.get(key)]));
  const ofOrigin = { word: origin.of, pos: origin.class ?? "", group: origin.group ?? "", collocation: origin.row ?? "", candidate: query, where: options.where };
  const { offset = 0, limit, sentences, ...others } = options;
  const total = Math.min(settings.total, options.sample ?? Infinity);
  const turn = (text, first) => (first >= 0 && first < total ? element("a", { class: "button", href: hashOf("lines", { q: query, ...others, offset: first || null, ...origin }) }, text) : null);

  const line = (place) => (row) => {
    const node = concordanceLine(row, { key: settings.candidate, form: query }, settings.target_lang);
    node.prepend(tickBox({ ...place, example: row.sentence, source: sourceOf(row.document) }));
    const whole = element("p", { class: "sentence" }, element("bdi", {}, row.sentence), " ", element("cite", {}, sourceOf(row.document)));
    find(".side", node).addEventListener("click", () => getSelection()?.isCollapsed && (whole.isConnected ? whole.remove() : node.append(whole)));
    return node;
  };
  const list = element("ol", { class: options.context > WIDEST_ALIGNED ? "panel concordance tickable wrapped" : "panel concordance tickable", lang: settings.lang });
  const showFor = (place) => fill(list, rows.map(line(place)));
  const place = origin.of ? ofOrigin : guessEntry(query, rows, ticked.items);
  const choose = ({ target }) => {
    const word = target.value.trim().toWellFormed();
    showFor(!word || word === place.word ? place : { word, pos: ticked.items.find((item) => item.word === word)?.pos ?? "" });
  };
  const entry = !origin.of && labelled("Ticked lines go to the entry", element("input", { id: "entry-of-lines", value: place.word, input: choose, autocomplete: "off", dir: "auto" }));

  const size = `${total < settings.total ? `A random ${number(total)} of ` : ""}${counted(settings.total, "line")}`;
  const back = origin.of && [" ", link(hashOf("profile", { q: origin.of, pos: origin.class, where: options.where }), `The profile of ${origin.of}`)];
  const range = rows.length ? `${number(offset + 1)}–${number(offset + rows.length)} of ${number(total)}` : "none";
  const pager = () => [element("span", { class: "range" }, range), turn("Previous", offset ? Math.max(offset - limit, 0) : -1), turn("Next", offset + limit)];
  return [
    heading(origin.row ?? query, {}, `${size}${settings.matching && !origin.row ? `, ${settings.matching}` : ""}. A click on one shows its sentence.`, back),
    element("div", { class: "pager above" }, entry, pager()),
    showFor(place),
    rows.length > PAGE / 2 && element("div", { class: "pager" }, pager()),
  ];
}

export const lines = {
  verb: "kwic",
  notInForm: ["by", "offset", "limit", "node", "sentences"],
  usual: { sort: "as in the corpus", pattern: "any" },
  saves: ["xlsx"],
  options: () => ({ limit: PAGE, sentences: true }),
  show,
};
