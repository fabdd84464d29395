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

function side(left, match, right, shownMatch = match) {
  const gap = !match || /^([,.;:!?)\]]|-\S|['’](s|d|ll|re|ve|m)\b|n['’]t\b)/.test(right) ? "" : " ";
  const parts = [
    element("span", { class: "left" }, element("span", {}, left)),
    " ",
    match && [element("mark", {}, shownMatch), element("span", { class: "right" }, gap, right)],
  ];
  return { parts, title: `${left} ${match}${gap}${right}` };
}

// A line of a translation memory has its target side below it. No match is marked where none was found.
function targetSide({ target_left: left, target_match: match, target_right: right }, lang) {
  if (!left && !match) return null;
  const { parts, title } = side(left ?? "", match ?? "", right ?? "");
  return element("div", { class: match ? "side target" : "side target unmarked", dir: "auto", lang, title }, parts);
}

export function concordanceLine(line, card, targetLang) {
  const { document: source, left, match, right, times } = line;
  const { parts, title } = side(left, match, right, marked(match, card));
  const place = element("span", { class: "source", title: source }, times > 1 && `${times}× `, String(source ?? "").split(/[\\/]/).at(-1));
  return element("li", {}, element("div", { class: "side", dir: "auto", title }, parts, " ", place), targetSide(line, targetLang));
}
