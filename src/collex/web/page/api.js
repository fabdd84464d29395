// Requests to the server.

import { element, notice } from "./dom.js";

const inAddress = (name) => new URLSearchParams(location.search).get(name);
const NO_ANSWER = "collex does not answer. If it has stopped, start it again. All that was saved is kept.";
let tokenName = null;

// A restarted server has a new token, which its new tab shares with this one.
export const token = () => (tokenName && localStorage.getItem(tokenName)) || inAddress("token");
export const projectName = () => inAddress("project") ?? site?.only ?? null;
export const pageOf = (project, hash = "") => `/?${new URLSearchParams({ token: token(), ...(project && { project }) })}${hash}`;
export const addressOf = (path, more = {}) => `/${token()}/${path}?${new URLSearchParams({ project: projectName() ?? "", ...more })}`;

export class Failure extends Error {
  constructor(status, body = { error: NO_ANSWER }) {
    super(body.error);
    Object.assign(this, { status, body });
  }
}

export async function request(name, values = {}, seconds = 60) {
  let response;
  try {
    response = await fetch(addressOf(`api/${name}`, server.about ? { workspace: server.about.workspace, table: server.about.table } : {}), {
      method: "POST",
      body: JSON.stringify(values),
      signal: AbortSignal.timeout(seconds * 1000),
    });
  } catch {
    throw new Failure(0);
  }
  if (response.ok) return response;
  if (response.status === 403) throw new Failure(403, { error: await response.text() });
  throw new Failure(response.status, await response.json().catch(() => ({ error: "collex met an error." })));
}

export const events = new EventTarget();
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
// What is known of the review: `about` its table, and the `status` that most of its answers carry.
export const server = { about: null, status: null };
let asked = 0;
let answered = 0;

export async function call(name, values, seconds) {
  const turn = ++asked;
  const answer = await (await request(name, values, seconds)).json();
  if (answer.status && turn > answered) {
    answered = turn;
    server.status = answer.status;
    emit("status");
  }
  return answer;
}

export async function download(name, values, fileName) {
  const href = URL.createObjectURL(await (await request(name, values, 600)).blob());
  element("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// For what a view shows: only the latest question gets its answer, and a failure is shown and tried again.
export function reader(name, show) {
  let latest = 0;
  let underWay = null;
  return async function read(values, turn = ++latest) {
    await underWay?.catch(() => {}); // so that quick typing does not queue a search for each letter
    if (turn !== latest) return;
    let answer;
    try {
      answer = await (underWay = call(name, values));
    } catch (failure) {
      notice("server", failure.message);
      if (failure.status !== 400) setTimeout(read, 1000, values, turn);
      return;
    }
    notice("server");
    if (turn === latest) show(answer);
  };
}

export let site = null;
site = await call("site");
tokenName = `collex:${site.id}:token`;
localStorage.setItem(tokenName, inAddress("token"));
sessionStorage.setItem("collex:site", site.id);
