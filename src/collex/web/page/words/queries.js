// What a typed query is about.

// Such a query has lines, but no profile.
export const isCqlOrWildcard = (text) => /^[\s(]*(meet |union )?["[]|\s(\*|\.\.\.|…)\s/.test(text);

/**
 * The place in the entries for a query's ticked lines: a ticked collocation or word that it names, or else its longest word.
 * @param {string} query
 * @param {ConcordanceRow[]} rows
 * @param {Required<EntryItem>[]} tickedItems
 */
export function guessEntry(query, rows, tickedItems) {
  const typed = query.toLowerCase();
  const words = (typed.includes("[") ? [...typed.matchAll(/(?:lemma|word)\s*=\s*"([\p{L}-]+)"/gu)].map((found) => found[1]) : typed.match(/[\p{L}\p{N}'’-]+/gu)) ?? [];
  const named = tickedItems.find((item) => !item.example && item.collocation.toLowerCase() === typed);
  const isFormOf = (word) => (each) => each.startsWith(word) && each.length <= word.length + 3;
  const entry = tickedItems.find((item) => words.some(isFormOf(item.word.toLowerCase())));
  const longest = words.toSorted((a, b) => b.length - a.length)[0];
  return named ?? { word: entry?.word ?? (words.length === 1 && !typed.includes("[") ? query : (longest ?? rows[0]?.match ?? query)), pos: entry?.pos ?? "" };
}
