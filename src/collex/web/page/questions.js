// Asking a verb of the library. Most answers come at once. Otherwise there is progress, and a way to cancel.

import { call, download } from "./api.js";
import { button, element, fill } from "./dom.js";

export function progressOf({ label, share }, usual) {
  const isKnown = typeof share === "number";
  return [
    element("span", { class: "stage" }, label ?? usual, isKnown && ` ${Math.floor(100 * share)} %`),
    element("progress", { value: isKnown ? share : null, "aria-label": label ?? usual }),
  ];
}

// For one place on the page, with the element that shows its progress. A new question ends the one before.
export function asker(waiting) {
  let latest = null;

  function stop() {
    if (latest?.id) call("cancel", { id: latest.id }).catch(() => {});
    latest = null;
    fill(waiting);
  }

  // Gives the answer, or null if it is no longer wanted. One that the user cancels has an `error` that says so.
  async function ask(question) {
    stop();
    const own = (latest = {});
    const progress = element("span", { class: "working" });
    const cancel = button(() => (own.isCancelled = true), "Cancel");
    for (;;) {
      const answer = await call("ask", question).catch((failure) => ({ error: failure.message }));
      const isDone = Boolean(answer.result || answer.error);
      if (latest !== own) return null;
      own.id = isDone ? null : answer.id;
      if (isDone || own.isCancelled) return stop(), isDone ? answer : { error: "You cancelled this." };
      fill(progress, progressOf(answer, "Working…"));
      if (!waiting.contains(cancel)) fill(waiting, progress, cancel);
    }
  }

  // As `ask`, and the result is among the downloads.
  async function save(question, name) {
    const answer = await ask({ ...question, turn: crypto.randomUUID() });
    if (answer?.result) await download("download", { id: answer.id }, `${name.replace(/[\\/:*?"<>|]+/g, " ").trim().slice(0, 80)}.${question.save}`);
    return answer;
  }

  return { ask, save, stop };
}
