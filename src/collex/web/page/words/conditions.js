// The conditions that choose a subcorpus, such as genre=news,fiction. docs/corpora.md has their syntax.

/** The condition for just these values, whatever characters they have. */
export const condition = (key, ...values) => `${key}==${values.map((value) => value.replace(/\\|,(?! )/g, "\\$&")).join(",")}`;

/**
 * The values that `where` gives for the key `by`.
 * @param {{ by?: string, where?: string[] }} options
 */
export function sidesOf({ by = "", where = [] }) {
  const values = where.find((each) => each.startsWith(`${by}=`))?.slice(by.length + 1).replace(/^=/, "");
  return (values?.match(/(?:\\[\\,]|, |[^,])+/g) ?? []).map((each) => each.replace(/\\([\\,])/g, "$1"));
}

/**
 * The conditions on all other keys.
 * @param {string[]} where
 * @param {string} key
 */
export const withoutKey = (where, key) => where.filter((each) => !each.startsWith(`${key}=`));

/** Conditions as one text, to be read or edited. */
export const conditionsText = (where) => where.join("; ");

/**
 * The conditions in such a text. A semicolon parts them only if another key follows it.
 * @param {string} text
 */
export const typedConditions = (text) => text.toWellFormed().split(/;(?=[^;=]+=|\s*$)/).map((each) => each.trim()).filter(Boolean);
