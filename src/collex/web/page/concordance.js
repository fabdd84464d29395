// A concordance line. Its context gives way to the matched words, which are always in view.

import { element } from "./dom.js";

const WORDS_ALWAYS_SHOWN = 8;
const folded = (word) => word.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

// "im" is like "in", and "Anträge" like "Antrag".
function isLike(word, wanted) {
  const stem = wanted.slice(0, Math.max(1, Math.min(3, wanted.length - 1)));
  return word.startsWith(stem) && (wanted.length > 3 || word.length <= wanted.length + 1);
}

// A verb may stand far from its phrase. The words between give way, if those of the candidate can be told.
function marked(match, { key, form }) {
  const words = match.split(" ");
  if (words.length <= WORDS_ALWAYS_SHOWN) return match;
  const plain = words.map(folded);
  const [keyWords, formWords] = [key, form].map((text) => text.split(" ").map(folded));
  const isOwn = plain.map((word) => [...keyWords, ...formWords].some((wanted) => isLike(word, wanted)));
  // The first and last words belong to the candidate, however irregular they are.
  const unfound = keyWords.filter((wanted) => !plain.some((word) => isLike(word, wanted)));
  if (unfound.length > !isOwn[0] + !isOwn.at(-1)) return match;
  const stretches = [];
  words.forEach((word, at) => {
    const shown = isOwn[at] || at < 2 || at > words.length - 3;
    if (stretches.at(-1)?.shown === shown) stretches.at(-1).words.push(word);
    else stretches.push({ shown, words: [word] });
  });
  return stretches.map(({ shown, words }, at) => {
    const text = words.join(" ");
    return [at > 0 && " ", shown || words.length < 2 ? text : element("span", { class: "middle" }, element("span", {}, text))];
  });
}

export function concordanceLine({ document: source, left, match, right, times }, card) {
  const gap = /^[,.;:!?)\]]/.test(right) ? "" : " ";
  return element(
    "li",
    { dir: "auto", title: `${left} ${match}${gap}${right}` },
    element("span", { class: "left" }, element("span", {}, left)),
    " ",
    element("mark", {}, marked(match, card)),
    element("span", { class: "right" }, gap, right),
    " ",
    element("span", { class: "source", title: source }, times > 1 && `${times}× `, String(source ?? "").split(/[\\/]/).at(-1)),
  );
}
