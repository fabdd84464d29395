// How many true candidates are left: the estimates from random samples, and drawing another.

import { call, latestReader, server } from "../api.js";
import { remember } from "./changes.js";
import { $, counted, date, element, fill, number } from "../dom.js";
import { unsent } from "./outbox.js";

function estimateText({ estimate, size, population, time, accepted_before, same_table, of_all }) {
  const { hits, least, most, confidence } = estimate;
  const found = accepted_before + hits;
  const share = (round, missing) => round((100 * found) / (found + missing));
  const range = least === most ? number(most) : `${number(least)} to ${number(most)}`;
  return [
    element("p", { class: "figure" }, range),
    element("p", {}, `That many true candidates ${of_all ? "are outside" : "were still unjudged after"} the sample (exact ${confidence * 100} % interval).`),
    element(
      "p",
      {},
      `You accepted ${number(hits)} of ${number(size)} drawn from ${counted(population, "candidate")} on ${date(time)}. `,
      found > 0 && !of_all && `With the ${number(found)} accepted by then, you had ${share(Math.floor, most)} to ${share(Math.ceil, least)} % of all. `,
      !same_table && element("b", {}, "It was drawn from another table than this one. "),
      element("a", { href: "#trust" }, "See how far the ranking can be trusted."),
    ),
  ];
}

function sampleText(sample, isLatest) {
  if (sample.estimate) return estimateText(sample);
  const progress = `The sample of ${date(sample.time)} has ${number(sample.judged)} of ${number(sample.size)} judged. `;
  const link = element("a", { href: "#sample" }, "Go on with it.");
  const outlook = isLatest ? [link, " A new sample ends it, and it then gives no estimate. Its labels stay."] : "It was ended, and gives no estimate.";
  return element("p", {}, progress, outlook);
}

// What a size can show at best: the upper end of the exact 95 % interval when none is accepted.
function showPower() {
  const [size, left] = [Number($("size").value), server.status.unjudged];
  const most = Math.min(Math.floor((1 - 0.025 ** (1 / size)) * left), left - size);
  const text = `If you accept none of ${number(size)} drawn from ${number(left)}, at most ${number(most)} true ones are left.`;
  $("power").textContent = $("size").validity.valid ? text : "";
}

function showEstimates() {
  const left = server.status.unjudged;
  const latestFirst = server.status.samples.toReversed();
  fill($("estimate"), latestFirst.map((sample, at) => element("article", {}, sampleText(sample, at === 0))));
  $("size").max = String(left);
  $("draw").hidden = !left;
  $("all-judged").hidden = left > 0;
  showPower();
}

export function sampleView(drawn) {
  let drawing = false;
  $("size").addEventListener("input", showPower);
  $("draw").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (drawing) return;
    drawing = true;
    try {
      if (unsent()) throw new Error("Some judgements are not saved yet. Draw the sample when they are.");
      const id = crypto.randomUUID();
      await call("draw", { size: Number($("size").value), id });
      remember({ id });
      drawn();
    } catch (failure) {
      $("not-drawn").textContent = failure.message;
    }
    drawing = false;
  });
  return {
    section: "sample",
    enter() {
      fill($("not-drawn"));
      $("size").value = String(Math.min(Number($("size").value) || 200, server.status.unjudged));
      showEstimates();
    },
    refresh: latestReader("progress", showEstimates),
  };
}
