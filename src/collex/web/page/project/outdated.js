// The strip that says why the result in view is out of date, and offers to make it.

import { $, element, fill, primaryButton } from "../dom.js";
import { describeOutdated } from "./outdated-text.js";
import { changeProject, project } from "./state.js";

/** @type {ResultName[]} */
let inView = [];
let shown = "";

/** @param {ResultName[]} names The results that the view shows, unless they are the same as before. */
export function showOutdated(names = inView) {
  inView = names;
  const { title, text, isReport } = describeOutdated(project.outdated ?? {}, names, Boolean(project.job));
  const news = JSON.stringify([title, text, Boolean(project.job)]);
  if (news === shown) return; // so that the button is not replaced during a click
  shown = news;
  const update = () => (isReport ? changeProject("start", { step: "evaluate" }) : changeProject("job", { action: "resume" }));
  $("outdated").hidden = !title;
  // A job has buttons of its own.
  fill($("outdated"), element("span", { class: "stage" }, element("b", {}, title), " ", text), !project.job && primaryButton(update, "Update now"));
}
