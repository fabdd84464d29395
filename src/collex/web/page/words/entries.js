// The entries that the ticked collocations and examples make, and their export.

import { hashOf } from "../address.js";
import { download } from "../api.js";
import { $, counted, element, fill, findAll, hint, link, showSection, showingFailure } from "../dom.js";
import { conditionsText } from "./conditions.js";
import { className } from "./profile.js";
import { loadTicksWithCounts, tickBox, ticked } from "./ticks.js";

const groupedBy = (items, keyOf) => [...Map.groupBy(items, keyOf).values()];

const counts = ({ f, log_dice: score }) => (f === null ? "not found" : `${counted(f, "time")}${score === null ? "" : `, logDice ${score.toFixed(1)}`}`);

function collocation(items) {
  const own = items.find((item) => !item.example);
  const example = (item) => element("li", {}, tickBox(item), element("span", {}, element("bdi", {}, item.example), " ", element("cite", {}, item.source)));
  return [
    own && element("p", { class: "collocation" }, tickBox(own), element("b", {}, own.collocation), element("small", {}, counts(own), own.where.length > 0 && ` where ${conditionsText(own.where)}`)),
    element("ul", { class: "examples" }, items.filter((item) => item.example).map(example)),
  ];
}

function entry(items) {
  const { word, pos } = items[0];
  const group = (own) => [element("h3", { class: "eyebrow" }, own[0].group || "Examples"), groupedBy(own, (item) => JSON.stringify([item.collocation, item.where])).map(collocation)];
  const title = element("h2", {}, link(hashOf(pos ? "profile" : "lines", { q: word, pos }), word), " ", element("small", {}, className(pos)));
  return element("article", { class: "panel prose entry" }, title, groupedBy(items, (item) => item.group).map(group));
}

for (const each of findAll("#entries [data-kind]")) {
  each.onclick = showingFailure(() => download("entries_file", { kind: each.dataset.kind }, `entries.${each.dataset.kind}`));
}

// What is unticked here stays in view until the next visit, so that a slip can be mended.
export const entriesView = {
  async enter() {
    showSection("entries");
    $("entry-files").hidden = true;
    fill($("entry-list"), hint("Counting the collocations…"));
    await loadTicksWithCounts();
    const entries = groupedBy(ticked.items, (item) => JSON.stringify([item.word, item.pos])).sort((a, b) => a[0].word.localeCompare(b[0].word));
    $("entry-files").hidden = !entries.length;
    fill($("entry-list"), entries.length ? entries.map(entry) : hint("Tick collocations and examples in a profile or among its lines, and they collect here as an entry for each word."));
  },
};
