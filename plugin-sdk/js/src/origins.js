// Leads from a place in the bundle back to the author's file and line. The build and the guest both use it.

/**
 * For each line of the bundle that is the author's: from which column on it came from which `file:line`.
 * @typedef {Record<string, [column: number, origin: string][]>} Origins
 */

export const BUNDLE = "bundle.js";

/**
 * The innermost frame of a stack trace that is the author's.
 * @param {string} stack
 * @param {Origins} origins
 */
export function originOf(stack, origins) {
  for (const [, line, column] of stack.matchAll(new RegExp(`${BUNDLE}:(\\d+):(\\d+)`, "g"))) {
    const spans = origins[line];
    if (spans) return (spans.findLast(([from]) => from <= Number(column)) ?? spans[0])[1];
  }
  return undefined;
}
