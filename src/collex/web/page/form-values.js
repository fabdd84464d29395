// The values of a verb's options, read from a form or an address.

/**
 * The value that a text stands for in a field of this kind.
 * @param {Field["kind"]} kind
 * @param {string} text
 */
function parseValue(kind, text) {
  if (kind === "switch") return true;
  if (kind === "number") return Number(text);
  if (kind === "numbers") return text.split(/[;,\s]+/).filter(Boolean).map((each) => (/^\d+$/.test(each) ? Number(each) : each));
  return kind === "texts" ? text.split(";").map((each) => each.trim()).filter(Boolean) : text;
}

/**
 * The values of those fields that were filled in, by name.
 * @param {Field[]} fields
 * @param {FormData | URLSearchParams} given
 */
export function valuesOf(fields, given) {
  const texts = fields.map((field) => ({ field, text: given.getAll(field.name).join(";").trim().toWellFormed() }));
  return Object.fromEntries(texts.filter(({ text }) => text).map(({ field, text }) => [field.name, parseValue(field.kind, text)]));
}
