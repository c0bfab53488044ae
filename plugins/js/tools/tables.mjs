/**
 * @param {unknown} a
 * @param {unknown} b
 */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {number} length */
export const range = (length, from = 0) => Array.from({ length }, (_, i) => from + i);

/**
 * @template {string | number} Key
 * @template Value
 * @param {readonly Key[]} keys
 * @param {(key: Key) => Value} valueOf
 * @returns {Record<string, Value>}
 */
export const table = (keys, valueOf) => Object.fromEntries(keys.map((key) => [key, valueOf(key)]));

/**
 * The place of `value` in `list`, where it is added if it is new.
 * @template Value
 * @param {Value[]} list
 * @param {Value} value
 */
export function intern(list, value) {
  const index = list.findIndex((known) => same(known, value));
  return index < 0 ? list.push(value) - 1 : index;
}
