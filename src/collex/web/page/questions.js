// Asking a verb of the library. Most answers come at once. Otherwise there is progress, and a way to cancel.

import { call, download } from "./api.js";
import { button, element, fill } from "./dom.js";

/** @param {Pick<Reply, "label" | "share">} progress */
export function progressOf({ label, share }, usual = "") {
  const isKnown = typeof share === "number";
  return [
    element("span", { class: "stage" }, label ?? usual, isKnown && ` ${Math.floor(100 * share)} %`),
    element("progress", { value: isKnown ? share : null, "aria-label": label ?? usual }),
  ];
}

// Asks one question at a time, and shows its progress in the element `waiting`. A new question cancels the one before.
export function createAsker(waiting) {
  /** @type {{ id?: string | null, isCancelled?: boolean } | null} */
  let latest = null;

  function stop() {
    if (latest?.id) call("cancel", { id: latest.id }).catch(() => {});
    latest = null;
    fill(waiting);
  }

  /**
   * Gives the answer, or null if it is no longer wanted. A cancelled one has an `error` that says so.
   * @returns {Promise<Reply | null>}
   */
  async function ask(question) {
    stop();
    /** @type {NonNullable<typeof latest>} */
    const own = {};
    latest = own;
    const progress = element("span", { class: "working" });
    const cancel = button(() => (own.isCancelled = true), "Cancel");
    for (;;) {
      /** @type {Reply} */
      const answer = await call("ask", question).catch((failure) => ({ error: failure.message }));
      const isDone = Boolean(answer.result || answer.error);
      if (latest !== own) return null;
      own.id = isDone ? null : answer.id;
      if (isDone || own.isCancelled) return stop(), isDone ? answer : { error: "You cancelled this." };
      fill(progress, progressOf(answer, "Working…"));
      if (!waiting.contains(cancel)) fill(waiting, progress, cancel);
    }
  }

  // Asks, and downloads the resulting file.
  async function save(question, name) {
    const answer = await ask({ ...question, turn: crypto.randomUUID() });
    if (answer?.result) await download("download", { id: answer.id }, `${name.replace(/[\\/:*?"<>|]+/g, " ").trim().slice(0, 80)}.${question.save}`);
    return answer;
  }

  return { ask, save, stop };
}
