// The collocations and examples that can be ticked for a word's entry.

/**
 * What tells an item from all others. Its key and its source do not.
 * @param {EntryItem} item
 */
export const keyOf = ({ word, pos = "", group = "", collocation = "", where = [], example = "" }) => JSON.stringify([word, pos, group, collocation, where, example]);

/**
 * Those items that are examples of this collocation.
 * @param {EntryItem} collocation
 * @param {EntryItem[]} items
 */
export const examplesOf = (collocation, items) => items.filter((each) => each.example && keyOf({ ...each, example: "" }) === keyOf(collocation));
