// The views and the keyboard. A view has a `section`, and may have `enter`, `refresh` and `press`.

import { about, call, events, server } from "./api.js";
import { cardView, queueView } from "./desk.js";
import { $, notice } from "./dom.js";
import { annotatorsView, listView } from "./lists.js";
import { conflicts, send } from "./outbox.js";
import { exportView, sampleView } from "./results.js";

const main = document.querySelector("main");
const tabs = [...document.querySelectorAll("nav a")];
const inspect = (card) => open(cardView(card, route));
const sampleQueue = queueView(true);
const views = {
  "#judge": queueView(false),
  "#list": listView(inspect),
  "#sample": sampleView(() => go("#sample")),
  "#annotators": annotatorsView(inspect),
  "#export": exportView(),
};
let view = {};

function open(next) {
  view.open = false;
  main.focus();
  view = Object.assign(next, { open: true });
  [...main.children].forEach((section) => (section.hidden = section.id !== view.section));
  view.enter?.();
  view.refresh?.();
}

function route() {
  const name = location.hash === "#redraw" ? "#sample" : location.hash in views ? location.hash : "#judge";
  tabs.forEach((tab) => tab.setAttribute("aria-current", tab.hash === name ? "page" : "false"));
  const { sample } = server.status;
  open(location.hash === "#sample" && sample && !sample.estimate ? sampleQueue : views[name]);
}

function go(hash) {
  history.pushState(null, "", hash);
  route();
}

function press(key) {
  if (key === "?") $("help").showModal();
  else if (/^[1-5]$/.test(key)) go(tabs[key - 1].hash);
  else if (key === "/") (go("#list"), $("filters").search.select());
  else if (conflicts.length && (key === "k" || key === "m")) conflicts[0](key === "m");
  else return view.press?.(key);
  return true;
}

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  const { target } = event;
  if (!key || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || $("help").open) return;
  if (target.matches("input, select")) {
    if (key !== "escape" && (key !== "enter" || !target.matches("#card input, #filters input"))) return;
    event.preventDefault();
    main.focus();
    return view.refresh?.();
  }
  if (key === "enter" && target.matches("a, button")) return;
  // A key that is held down may scroll, but never judges a run of candidates unseen.
  if (event.repeat && !/^(arrow|page)(up|down)$/.test(key)) return;
  if (press(key)) event.preventDefault();
});

document.querySelectorAll("[data-key]").forEach((each) => (each.onclick = () => press(each.dataset.key)));
$("show-help").onclick = () => press("?");
tabs.forEach((tab) => (tab.onclick = (event) => (event.preventDefault(), go(tab.hash))));
$("title").textContent = `${about.title} · ${about.annotator}`;
document.title = `${about.title} · collex review`;

await call("queue");
addEventListener("hashchange", route);
addEventListener("focus", () => view.refresh?.());
events.addEventListener("saved", () => view.refresh?.());
events.addEventListener("status", () => {
  const { sample, learner_error } = server.status;
  notice("learner", ...(learner_error ? [`The learner has stopped, so the ranking goes on. ${learner_error}`] : []));
  if (view === sampleQueue && sample.estimate) route();
});
route();
send();
