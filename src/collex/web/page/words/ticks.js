// The boxes that put a collocation or an example into its word's entry.

import { call } from "../api.js";
import { $, button, counted, element, findAll, notice, showAlert } from "../dom.js";
import { examplesOf, keyOf } from "./entry-items.js";

const SECONDS_TO_COUNT = 3600;
/** @type {Answers["entries"]} */
export const ticked = { items: [] };
const dropped = new Map(); // the examples that went with a collocation, which come back with it
let keys = new Set();
let saving = Promise.resolve();

function showTicks({ items }) {
  ticked.items = items;
  keys = new Set(items.map(keyOf));
  $("entry-count").textContent = String(items.length || "");
  for (const box of findAll("input[data-item]:not([data-unsaved])")) box.checked = keys.has(box.dataset.item);
}

const showFailure = (failure) => (failure.status ? showAlert("entries", failure.message) : notice("server", failure.message));
export const loadTicks = () => saving.then(() => call("entries")).then(showTicks, showFailure);
// Counting in a subcorpus reads the corpus, which may take minutes.
export const loadTicksWithCounts = () => saving.then(() => call("entries", { with_counts: true }, SECONDS_TO_COUNT)).then(showTicks, showFailure);

// Changes are sent one after the other, so that the last click counts.
function send(item, isTicked) {
  saving = saving.then(async () => showTicks(await call("entries", { item, is_ticked: isTicked }).catch((failure) => (showFailure(failure), ticked))));
}

function tick(item, isTicked) {
  const key = keyOf(item);
  notice("news");
  send(item, isTicked);
  if (item.example) return;
  if (isTicked) return (dropped.get(key) ?? []).forEach((each) => send(each, true));
  const examples = examplesOf(item, ticked.items);
  dropped.set(key, examples);
  if (examples.length) notice("news", element("span", {}, `“${item.collocation}” has left the entry, with ${counted(examples.length, "example")}.`), button(() => tick(item, true), "Undo"));
}

// The box stands for the first of its items. Any others go with it.
/** @param {EntryItem[]} items */
export function tickBox(...items) {
  const [item] = items;
  async function change() {
    box.setAttribute("data-unsaved", "");
    items.forEach((each) => tick(each, box.checked));
    await saving;
    box.removeAttribute("data-unsaved");
    showTicks(ticked);
  }
  const label = `Add to the entry: ${item.example || item.collocation}`;
  const box = element("input", { type: "checkbox", "data-item": keyOf(item), "aria-label": label, title: "Add to the entry", change });
  box.checked = keys.has(keyOf(item));
  return box;
}
