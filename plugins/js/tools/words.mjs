import { TEXTUAL } from "./dates.mjs";
import { partOf } from "./parts.mjs";
import { byPlural } from "./plurals.mjs";
import { range, same } from "./tables.mjs";

/** @type {Intl.RelativeTimeFormatUnit[]} */
const TIME_UNITS = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"];

/**
 * Under "<unit> <style>": the past, the future, and words for -2 to 2. A style that is like the last is left out.
 * @param {string} locale
 */
export function relativeTimes(locale) {
  /** @type {Record<string, (string | Record<string, string>)[]>} */
  const found = {};
  for (const unit of TIME_UNITS) {
    let last;
    for (const style of /** @type {const} */ (["long", "short", "narrow"])) {
      const always = new Intl.RelativeTimeFormat(locale, { style });
      const auto = new Intl.RelativeTimeFormat(locale, { style, numeric: "auto" });
      /** @param {number} n */
      const shape = (n) => always.format(n, unit).replace(/\d(?:[\d\s.,'’]*\d)?/, "#");
      const tenses = [-1, 1].map((sign) => byPlural(locale, [1, 2, 5, 2.5, 1e6], (n) => shape(sign * n)));
      const words = range(5, -2).map((n) =>
        partOf(auto.formatToParts(n, unit), "integer") ? "" : auto.format(n, unit),
      );
      const entry = [...tenses, words.join("|")];
      if (!same(entry, last)) found[`${unit} ${style}`] = entry;
      last = entry;
    }
  }
  return found;
}

/**
 * Under "<type> <style>": what stands between two items, and between the first, middle and last of more.
 * @param {string} locale
 */
export function lists(locale) {
  const entries = /** @type {const} */ (["conjunction", "disjunction", "unit"]).flatMap((type) =>
    TEXTUAL.map((style) => {
      const format = new Intl.ListFormat(locale, { type, style });
      /** @param {number} length */
      const between = (length) => format.format(Array(length).fill("#")).split("#").slice(1, -1);
      return [`${type} ${style}`, [...between(2), ...between(4)].join("|")];
    }),
  );
  return Object.fromEntries(entries);
}
