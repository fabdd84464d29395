// The views that show one candidate at a time: the learner's queue, a random sample, or a row of a list.

import { reader, server } from "./api.js";
import { editForm, hasEvidence, prefetch, saveFields, showCard, useNextVariant } from "./card.js";
import { DECISION_KEYS, decide, trail, undo } from "./decisions.js";
import { $, counted, date, element, fill, number, say } from "./dom.js";
import { judgementOf } from "./outbox.js";

const LOOK_AHEAD = 10;
const ARROWS = { arrowright: "accepted", arrowleft: "rejected" };
const MARKS = { accepted: "✓", rejected: "✕", skipped: "–", open: "○" };

// The keys that work on any card. `judged` follows a decision.
function pressOnCard(key, card, judged) {
  const decision = DECISION_KEYS[key] ?? ARROWS[key];
  if (!card) return false;
  if (decision) {
    saveFields();
    decide(card, decision);
    judged(decision);
  } else if (key === "e") editForm();
  else if (key === "v") useNextVariant();
  else if (key === "w") $("evidence").classList.toggle("wrapped");
  else if (key === "n") $("note").focus();
  else if (key === "arrowdown" || key === "arrowup") $("evidence").scrollBy(0, key === "arrowup" ? -96 : 96);
  else return false;
  return true;
}

function showProgress(random) {
  const { counts, recent, sample } = server.status;
  const stat = (value, name) => element("p", { class: `stat ${name}` }, element("b", {}, number(value)), " ", name);
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  const [done, all] = random ? [sample.judged, sample.size] : [total - counts.open, total];
  const hits = `${recent.filter(Boolean).length} of the last ${recent.length} accepted`;
  const ticks = recent.map((label) => element("i", { class: label ? "accepted" : "rejected" }));
  fill(
    $("progress"),
    element("h3", { class: "eyebrow" }, random ? "Random sample" : "Your progress"),
    !random && element("div", { class: "stats" }, stat(counts.accepted, "accepted"), stat(counts.rejected, "rejected")),
    element("progress", { max: all, value: done, "aria-label": "Candidates seen" }),
    element("p", {}, `${number(done)} of ${number(all)} ${random ? "judged" : "seen"}`),
    random && element("p", {}, "The estimate comes when all are judged. ", element("a", { href: "#redraw" }, "Start over")),
    !random && recent.length > 0 && [element("div", { class: "ticks", "aria-hidden": true }, ticks), element("p", {}, hits)],
  );
}

function showTrail(title, steps) {
  const step = ([decision, text]) =>
    element("li", {}, element("span", { class: decision, role: "img", "aria-label": decision }, MARKS[decision]), text);
  $("trail-title").textContent = steps.length ? title : "";
  fill($("trail"), steps.reverse().map(step));
}

export function queueView(random) {
  let cards = null;
  let current = null;
  let pinned = [];

  function isWaiting(card) {
    const { decision, sample } = judgementOf(card);
    return random ? sample !== card.sample || ["open", "skipped"].includes(decision) : decision === "open";
  }

  function advance() {
    const ahead = (cards ?? []).filter(isWaiting).slice(0, LOOK_AHEAD);
    pinned = pinned.filter(isWaiting);
    current = pinned.pop() ?? ahead.find(hasEvidence) ?? ahead[0] ?? null;
  }

  function showEnd() {
    const { open, skipped } = server.status.counts;
    if (random || open || !cards) return fill($("empty"), element("p", { class: "hint" }, "Waiting for the next candidates…"));
    const hint = skipped ? `The list can show the ${counted(skipped, "skipped candidate")}. ` : "";
    const next = element("a", { href: "#export" }, "Export the accepted terms.");
    fill($("empty"), element("h2", {}, "You have seen every candidate."), element("p", {}, hint, next));
  }

  function show() {
    if (!view.open) return;
    const origins = { list: "Next in the ranking", learner: "Chosen by the learner", random: "Drawn at random" };
    showCard(current, origins[current?.drawn]);
    $("empty").hidden = Boolean(current);
    if (!current) showEnd();
    showProgress(random);
    showTrail("Just now", trail.slice(-12).map(({ card }) => [judgementOf(card).decision, judgementOf(card).form || card.form]));
    prefetch([current, ...(cards ?? []).slice(0, 3 * LOOK_AHEAD)].filter(Boolean));
  }

  const read = reader("queue", (answer) => {
    cards = answer.cards;
    if (!current || !isWaiting(current)) advance();
    show();
  });

  const view = {
    section: "desk",
    enter() {
      if (current && (!isWaiting(current) || (random && current.sample !== server.status.sample.id))) current = null;
      if (random) [cards, pinned] = [null, []];
      show();
    },
    refresh: () => read({ random }),
    press(key) {
      if (key === "u") {
        const card = undo();
        if (card && random === Boolean(card.sample) && isWaiting(card)) {
          if (current) pinned.push(current);
          current = card;
        }
        show();
        return true;
      }
      return pressOnCard(key === "o" ? "" : key, current, (decision) => {
        const { form, key: judged } = current;
        cards = cards?.filter((card) => card.key !== judged);
        advance();
        show();
        say(`${form}: ${decision}. ${current ? `Next: ${current.form}` : ""}`);
      });
    },
  };
  return view;
}

// A row of a list, with its history. A decision or Escape goes back.
export function cardView(card, back) {
  const read = reader("history", ({ history }) => {
    if (!view.open) return;
    const text = (each) => [`${each.decision}, ${date(each.time)}`, each.form, each.note].filter(Boolean).join(" · ");
    showTrail("History", history.map((each) => [each.decision, text(each)]));
    showCard(card, "From the list · Esc goes back");
  });
  const view = {
    section: "desk",
    enter() {
      $("empty").hidden = true;
      showCard(card, "From the list · Esc goes back");
      showProgress(false);
      showTrail("History", []);
      prefetch([card]);
    },
    refresh: () => read({ key: card.key }),
    press(key) {
      if (key !== "escape" && key !== "u") return pressOnCard(key, card, back);
      if (key === "u") undo();
      back();
      return true;
    },
  };
  return view;
}
