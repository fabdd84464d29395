// Requests to the server.

import { notice } from "./dom.js";

const ownToken = new URLSearchParams(location.search).get("token");
let tokenName = null;

export class Failure extends Error {
  constructor(status, body) {
    super(body.error);
    Object.assign(this, { status, body });
  }
}

export async function request(name, values = {}, seconds = 20) {
  // A restarted server has a new token, which its new tab shares with this one.
  const token = (tokenName && localStorage.getItem(tokenName)) || ownToken;
  let response;
  try {
    response = await fetch(`/${token}/api/${name}`, {
      method: "POST",
      body: JSON.stringify(values),
      signal: AbortSignal.timeout(seconds * 1000),
    });
  } catch {
    throw new Failure(0, { error: "collex does not answer. If it has stopped, start collex review again." });
  }
  if (response.ok) return response;
  if (response.status === 403) throw new Failure(403, { error: await response.text() });
  throw new Failure(response.status, await response.json().catch(() => ({ error: "collex met an error." })));
}

export const events = new EventTarget();
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const server = { status: null };
let asked = 0;
let answered = 0;

export async function call(name, values) {
  const turn = ++asked;
  const answer = await (await request(name, values)).json();
  if (answer.status && turn > answered) {
    answered = turn;
    server.status = answer.status;
    emit("status");
  }
  return answer;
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

export const about = await call("about");
export const storageName = (name) => `collex:${about.workspace}:${name}`;
tokenName = storageName("token");
localStorage.setItem(tokenName, ownToken);
