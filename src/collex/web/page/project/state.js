// What the server says of the open project. It is asked again while a job runs.

import { call, emit } from "../api.js";
import { notice, showingFailure } from "../dom.js";

const WHILE_RUNNING = 300;
const WHILE_IDLE = 5000; // another tab or a command may have changed it
export const project = /** @type {Project} */ ({}); // filled before any of its views is shown
let timer = 0;
let asked = 0;

/** @param {ProjectCall} name */
async function update(name = "state", values = {}) {
  const turn = ++asked;
  clearTimeout(timer);
  try {
    const state = await call(name, values);
    if (turn !== asked || JSON.stringify(state) === JSON.stringify(project)) return;
    const before = { ...project };
    Object.assign(project, state);
    emit("project", before);
  } finally {
    if (turn === asked) timer = setTimeout(poll, project.job?.state === "running" ? WHILE_RUNNING : WHILE_IDLE);
  }
}

async function poll() {
  try {
    await update();
    notice("project");
  } catch (failure) {
    // Without a job this stays silent: the outbox reports a lost server when there is something to save.
    if (project.job?.state === "running") notice("project", failure.message);
  }
}

export const watchProject = () => update();
// Makes a call that changes the project. A failure is shown.
export const changeProject = showingFailure(update);
