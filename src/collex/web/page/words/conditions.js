// The conditions that choose a subcorpus, such as genre=news,fiction.

// A comma parts the values unless a space follows it, so any other comma within a value is escaped.
export const condition = (key, ...values) => `${key}=${values.map((value) => value.replace(/,(?! )/g, "\\,")).join(",")}`;

/**
 * The values that `where` gives for the key `by`.
 * @param {{ by?: string, where?: string[] }} options
 */
export const sidesOf = ({ by = "", where = [] }) => where.find((each) => each.startsWith(`${by}=`))?.slice(by.length + 1).split(/(?<!\\),(?! )/).map((each) => each.replaceAll("\\,", ",")) ?? [];

/**
 * The conditions on all other keys.
 * @param {string[]} where
 * @param {string} key
 */
export const withoutKey = (where, key) => where.filter((each) => !each.startsWith(`${key}=`));
