// Tells the parcels of a file apart, and finds them.

/** The most parcels that are looked at to learn what an attribute holds. */
const SAMPLE = 500;

/** The attributes that best tell them apart: the first code, such as a field's number, and the first
 * word, such as its crop. @param {Parcel[]} parcels */
export function tellingKeys(parcels) {
  /** @type {Map<string, Set<string>>} */
  const seen = new Map();
  for (const { attributes, name } of parcels.slice(0, SAMPLE)) {
    for (const [key, value] of attributes) if (value !== name) seen.set(key, (seen.get(key) ?? new Set()).add(value));
  }
  const varied = [...seen].filter(([, values]) => values.size > 1);
  const isWord = (/** @type {Set<string>} */ values) => [...values].some((value) => /^\p{L}{3}\D*$/u.test(value));
  const isCode = (/** @type {Set<string>} */ values) => !isWord(values) && ![...values].some((value) => /^\d+\.\d+$/.test(value));
  return [isCode, isWord].flatMap((fits) => varied.find(([, values]) => fits(values))?.[0] ?? []);
}

/** Those in whose number, name or attributes every word stands. @param {Parcel[]} parcels @param {string} search */
export function matching(parcels, search) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return parcels.filter(({ number, name, attributes }) => words.every((word) => (/^#\d+$/.test(word) ? word === `#${number}`
    : String(number) === word || [name ?? "", ...attributes.map(([, value]) => value)].some((text) => text.toLowerCase().includes(word)))));
}
