// The strip under the header: work that is under way or has stopped, and a pipeline that is on offer.

import { $, button, element, fill, link, primaryButton } from "../dom.js";
import { progressOf } from "../questions.js";
import { changeProject, project } from "./state.js";

const jobButton = (action, text, make = button) => make(() => changeProject("job", { action }), text);
const working = element("span", { class: "working" });
const cancel = jobButton("cancel", "Cancel");
/** @type {string | null} */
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
      primaryButton(() => changeProject("pipeline", { code }), `${facts.Size ? "Fetch" : "Install"} it${size}`),
      isNeeded && project.index && button(() => changeProject("pipeline", { code: null }), "Go on without: any words side by side"),
    ),
  );
}

// The offer of the missing pipeline that made the job fail, if there is one.
export const neededOffer = () => project.job?.state === "failed" && project.offers.find(({ code }) => [project.job?.language, project.index?.lang].includes(code));

function targetButton(code) {
  const choose = () => changeProject("start", { step: "index", options: { ...project.options.index, target_lang: code } });
  return primaryButton(choose, new Intl.DisplayNames("en", { type: "language" }).of(code));
}

/** @param {Job} job */
function stoppedJobContent({ state, titles, steps, error }) {
  const offer = neededOffer();
  if (offer && steps[0] !== "language") return offerOf(offer, true);
  const targets = state === "failed" && error?.match(/ translates \S+ into (.*)\. Choose one\.$/)?.[1].match(/\b[a-z]{2,3}(-\w+)*(?= \()/g);
  if (targets) return [element("span", { class: "stage" }, "The memory has several languages. Into which do you translate?"), targets.map(targetButton)];
  const settings = project.is_lasting && ["index", "extract"].includes(steps[0]) && [" ", link("#documents?settings", "Open the settings.")];
  const text = {
    waiting: "There are new documents to read.",
    cancelled: `${titles[0]} was cancelled. What was done so far is kept.`,
    failed: [element("b", {}, `${titles[0]} did not work. `), error, settings],
  }[state];
  const goOn = jobButton("resume", { waiting: "Read them", cancelled: "Resume", failed: "Try again" }[state], primaryButton);
  return [element("span", { class: "stage" }, text), goOn, offer && project.index && button(() => changeProject("pipeline", { code: null }), "Go on without"), project.table && jobButton("dismiss", settings && state === "failed" ? "Keep the earlier settings" : "Dismiss")];
}

export function showJob() {
  const { job } = project;
  if (uploading.isActive) return void (shown = null);
  $("job").hidden = !job;
  $("job").className = job?.state === "failed" && !(neededOffer() && job.steps[0] !== "language") ? "panel failed" : "panel";
  if (job?.state === "running") {
    const label = job.titles[0] + (job.label ? `: ${job.label[0].toLowerCase()}${job.label.slice(1)}` : "…");
    fill(working, progressOf({ label, share: job.share }));
    if (shown !== "running") fill($("job"), working, cancel); // only once, so that the button is not replaced during a click
    shown = "running";
  } else if (shown !== JSON.stringify([job, project.offers])) {
    fill($("job"), job && stoppedJobContent(job));
    shown = JSON.stringify([job, project.offers]);
  }
}
