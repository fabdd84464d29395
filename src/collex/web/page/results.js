// What the work yields: the estimate from a random sample, and the exported terms.

import { about, call, request, server } from "./api.js";
import { $, counted, date, element, fill, number } from "./dom.js";
import { unsent } from "./outbox.js";

function estimateText({ estimate, size, population, time, accepted_before, same_table }) {
  const { hits, least, most, confidence } = estimate;
  const found = accepted_before + hits;
  const share = (round, missing) => round((100 * found) / (found + missing));
  const range = least === most ? number(most) : `${number(least)} to ${number(most)}`;
  return [
    element("p", { class: "figure" }, range),
    element("p", {}, `That many true candidates were still unjudged after the sample (exact ${confidence * 100} % interval).`),
    element(
      "p",
      {},
      `You accepted ${number(hits)} of ${number(size)} drawn from ${counted(population, "candidate")} on ${date(time)}. `,
      found > 0 && `With the ${number(found)} accepted by then, you had ${share(Math.floor, most)} to ${share(Math.ceil, least)} % of all. `,
      !same_table && element("b", {}, "It was drawn from another table than this one."),
    ),
  ];
}

const unjudged = () => server.status.counts.open + server.status.counts.skipped;

// What a size can show at best: the upper end of the exact 95 % interval when none is accepted.
function showPower() {
  const [size, left] = [Number($("size").value), unjudged()];
  const most = Math.min(Math.floor((1 - 0.025 ** (1 / size)) * left), left - size);
  const text = `If you accept none of ${number(size)} drawn from ${number(left)}, at most ${number(most)} true ones are left.`;
  $("power").textContent = $("size").validity.valid ? text : "";
}

export function sampleView(drawn) {
  $("size").addEventListener("input", showPower);
  $("draw").addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      if (unsent()) throw new Error("Some judgements are not saved yet. Draw the sample when they are.");
      await call("draw", { size: Number($("size").value) });
      drawn();
    } catch (failure) {
      fill($("estimate"), element("p", { role: "alert" }, failure.message));
    }
  });
  return {
    section: "sample",
    enter() {
      const { sample } = server.status;
      const left = unjudged();
      const unfinished = () => element("p", {}, "A new sample ends the unfinished one, which then gives no estimate. Its labels stay.");
      fill($("estimate"), sample && (sample.estimate ? estimateText(sample) : unfinished()));
      $("size").max = left;
      $("size").value = Math.min(Number($("size").value) || 200, left);
      showPower();
      $("draw").hidden = !left;
      if (!left) $("estimate").append(element("p", {}, "Every candidate is judged."));
    },
  };
}

async function download(kind) {
  $("exported").textContent = "Writing…";
  try {
    if (unsent()) throw new Error("Some judgements are not saved yet. Export when they are.");
    const address = URL.createObjectURL(await (await request(`export/${kind}`, {}, 3600)).blob());
    element("a", { href: address, download: `terms.${kind}` }).click();
    $("exported").textContent = `terms.${kind} is among your downloads.`;
  } catch (failure) {
    $("exported").textContent = failure.message;
  }
}

export function exportView() {
  $("export").querySelectorAll("button").forEach((each) => (each.onclick = () => download(each.dataset.kind)));
  return {
    section: "export",
    enter: () => fill($("exported")),
    refresh() {
      const language = "The table names no language, which CAT tools need: start collex review with --lang.";
      fill($("exportable"), `You have accepted ${counted(server.status.counts.accepted, "candidate")} of this table. `, !about.lang && language);
    },
  };
}
