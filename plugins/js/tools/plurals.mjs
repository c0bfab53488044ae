import { range, same, table } from "./tables.mjs";

const CATEGORIES = ["zero", "one", "two", "few", "many", "other"];

/**
 * A category is a digit: its place in CATEGORIES.
 * @param {string} locale
 */
export function plurals(locale) {
  return table(["cardinal", "ordinal"], (type) => {
    const rules = new Intl.PluralRules(locale, { type });
    const fractional = new Intl.PluralRules(locale, { type, minimumFractionDigits: 1 });
    /** @param {number} n */
    const category = (n, by = rules) => CATEGORIES.indexOf(by.select(n));
    const cycle = range(100, 1100).map((n) => category(n));
    const exceptions = range(1000).filter((n) => category(n) !== cycle[n % 100]);
    return {
      cycle: cycle.join(""),
      exceptions: table(exceptions, (n) => category(n)),
      millions: category(1e6),
      fractions: [0, 0.5, 1, 1.5, 2, 2.5].map((n) => category(n, fractional)).join(""),
    };
  });
}

/**
 * What `textOf` gives for the first sample of each plural category, where that is not what "other" has.
 * @template Form
 * @param {string} locale
 * @param {number[]} samples
 * @param {(n: number) => Form} textOf
 * @returns {Form | Record<string, Form>}
 */
export function byPlural(locale, samples, textOf) {
  const rules = new Intl.PluralRules(locale);
  /** @type {Record<string, Form>} */
  const forms = {};
  for (const n of samples) forms[rules.select(n)] ??= textOf(n);
  const all = Object.values(forms);
  const other = forms.other ?? all[all.length - 1];
  const distinct = Object.entries(forms).filter(([, form]) => !same(form, other));
  return distinct.length > 0 ? { ...Object.fromEntries(distinct), other } : other;
}
