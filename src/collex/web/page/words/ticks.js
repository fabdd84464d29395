// The boxes that put a collocation or an example into its word's entry.

import { call } from "../api.js";
import { $, element, tell } from "../dom.js";

export const ticked = { items: [] };
const keyOf = ({ word, pos = "", group = "", collocation = "", example = "" }) => JSON.stringify([word, pos, group, collocation, example]);
let keys = new Set();
let saving = Promise.resolve();

function take({ items }) {
  ticked.items = items;
  keys = new Set(items.map(keyOf));
  $("entry-count").textContent = items.length || "";
  for (const box of document.querySelectorAll("input[data-item]:not([data-unsaved])")) box.checked = keys.has(box.dataset.item);
}

const failed = (failure) => tell("entries", `Your entries cannot be used. ${failure.message}`);
export const loadTicks = () => saving.then(() => call("entries")).then(take, failed);

// One after the other, so that the last click counts.
export function tick(item, isTicked, box) {
  box?.setAttribute("data-unsaved", "");
  saving = saving.then(async () => {
    const answer = await call("entries", { item, is_ticked: isTicked }).catch((failure) => (failed(failure), ticked));
    box?.removeAttribute("data-unsaved");
    take(answer);
  });
  return saving;
}

export function tickBox(item) {
  const label = `Add to the entry: ${item.example || item.collocation}`;
  const box = element("input", { type: "checkbox", "data-item": keyOf(item), "aria-label": label, title: "Add to the entry", change: () => tick(item, box.checked, box) });
  box.checked = keys.has(keyOf(item));
  return box;
}
