// The first page: a place to drop files, and the projects that there are.

import { call, emit, latestReader, on, pageOf, site } from "../api.js";
import { $, counted, date, element, fill, showSection, showingFailure } from "../dom.js";
import { acceptFiles, addDocuments } from "./uploads.js";

async function create(values) {
  const { name } = await call("create", values);
  history.pushState(null, "", pageOf(name, "#documents"));
  const opened = new Promise((resolve) => on("project", resolve, { once: true }));
  emit("created");
  await opened;
}

// A project is called after its folder, or after its first file.
function nameFor(files) {
  const [{ name }, ...others] = files;
  if (name.includes("/")) return name.split("/")[0];
  return name.split(".")[0].toWellFormed() + (others.length ? " and others" : "");
}

export const languagesOf = ({ language, target_language }) => [language ?? "unknown language", target_language].filter(Boolean).join(" → ");

/** @param {Answers["projects"]["projects"][number]} project */
function card({ name, time, index, terms, job, is_outdated, error }) {
  const states = { running: "at work…", cancelled: "cancelled", failed: "needs you" };
  const facts = [index && languagesOf(index), index?.tokens && counted(index.tokens, "token"), terms && counted(terms, "candidate"), job ? states[job] : is_outdated && "out of date"];
  return element(
    "li",
    {},
    element(
      "a",
      { class: "panel", href: pageOf(name) },
      element("b", {}, name),
      element("span", {}, error ?? (facts.filter(Boolean).join(" · ") || "empty")),
      element("small", {}, date(time * 1000)),
    ),
  );
}

export function homeView() {
  const read = latestReader("projects", ({ projects }) => {
    $("projects-title").hidden = !projects.length;
    fill($("projects"), projects.map(card));
  });
  acceptFiles($("start"), async (files) => (await create({ name: nameFor(files) }), addDocuments(files)));
  $("try-sample").onclick = showingFailure(({ detail }) => detail < 2 && create({ with_sample: true }));
  $("kept-in").textContent = site.folder;
  return {
    enter() {
      showSection("start");
      read();
    },
  };
}
