// The strip under the header: work that is under way or has stopped, and a pipeline that is on offer.

import { $, button, element, fill, link, primary } from "../dom.js";
import { progressOf } from "../questions.js";
import { act, project } from "./state.js";

const control = (action, text, make = button) => make(() => act("job", { action }), text);
const working = element("span", { class: "working" });
const cancel = control("cancel", "Cancel");
let shown = null;

export const uploading = { isActive: false };

export function offerOf({ code, name, facts }, isNeeded) {
  const size = facts.Size ? ` (${facts.Size})` : "";
  return element(
    "div",
    { class: "offer" },
    element("p", {}, element("b", {}, `${name} needs a pipeline.`), " It tells nouns from verbs and knows their forms. It is fetched once, and none of your text is sent."),
    element("dl", {}, Object.entries(facts).map(([label, text]) => [element("dt", {}, label), element("dd", {}, text)])),
    element(
      "div",
      { class: "line" },
      primary(() => act("pipeline", { code }), `${facts.Size ? "Fetch" : "Install"} it${size}`),
      isNeeded && project.index && button(() => act("pipeline", { code: null }), "Go on without: any words side by side"),
    ),
  );
}

// The pipeline for want of which the job has stopped.
export const neededOffer = () => project.job?.state === "failed" && project.offers.find(({ code }) => [project.job.language, project.index?.lang].includes(code));

function targetButton(code) {
  const choose = () => act("start", { step: "index", options: { ...project.options.index, target_lang: code } });
  return primary(choose, new Intl.DisplayNames("en", { type: "language" }).of(code));
}

function stopped({ state, titles, steps, error }) {
  const offer = neededOffer();
  if (offer && steps[0] !== "language") return offerOf(offer, true);
  const targets = state === "failed" && error.match(/ translates \S+ into (.*)\. Choose one\.$/)?.[1].match(/\b[a-z]{2,3}(-\w+)*(?= \()/g);
  if (targets) return [element("span", { class: "stage" }, "The memory has several languages. Into which do you translate?"), targets.map(targetButton)];
  const settings = project.is_lasting && ["index", "extract"].includes(steps[0]) && [" ", link("#documents?settings", "Open the settings.")];
  const text = {
    waiting: "There are new documents to read.",
    cancelled: `${titles[0]} was cancelled. What was done so far is kept.`,
    failed: [element("b", {}, `${titles[0]} did not work. `), error, settings],
  }[state];
  const goOn = control("resume", { waiting: "Read them", cancelled: "Resume", failed: "Try again" }[state], primary);
  return [element("span", { class: "stage" }, text), goOn, offer && project.index && button(() => act("pipeline", { code: null }), "Go on without"), project.table && control("dismiss", settings && state === "failed" ? "Keep the earlier settings" : "Dismiss")];
}

export function showJob() {
  const { job } = project;
  if (uploading.isActive) return void (shown = null);
  $("job").hidden = !job;
  $("job").className = job?.state === "failed" && !(neededOffer() && job.steps[0] !== "language") ? "panel failed" : "panel";
  if (job?.state === "running") {
    const label = job.titles[0] + (job.label ? `: ${job.label[0].toLowerCase()}${job.label.slice(1)}` : "…");
    fill(working, progressOf({ label, share: job.share }));
    if (shown !== "running") fill($("job"), working, cancel); // which stays, so that a click cannot miss it
    shown = "running";
  } else if (shown !== JSON.stringify([job, project.offers])) {
    fill($("job"), job && stopped(job));
    shown = JSON.stringify([job, project.offers]);
  }
}
