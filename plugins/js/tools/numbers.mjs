import { partOf, requiredPart } from "./parts.mjs";
import { byPlural } from "./plurals.mjs";
import { intern, range, same, table } from "./tables.mjs";

/** @typedef {string | string[]} SignedPatterns */
/** @typedef {ReturnType<typeof layout>} Layout */

const DIGITS = new Set(["integer", "group", "decimal", "fraction"]);
/** @type {Partial<Record<Intl.NumberFormatPartTypes, string>>} */
const NUMBER_KINDS = { literal: "'", minusSign: "-", plusSign: "+", percentSign: "%", compact: "c", unit: "u" };

/** @param {Intl.NumberFormatPart[]} parts */
function numberPattern(parts) {
  return parts
    .filter((part, i) => !(DIGITS.has(part.type) && DIGITS.has(parts[i - 1]?.type)))
    .map(({ type, value }) => (DIGITS.has(type) ? "#" : type === "currency" ? "$" : NUMBER_KINDS[type] + value))
    .join("|");
}

/**
 * The patterns without a sign, with a minus and with a plus, or only the first if a sign just goes in front.
 * @param {string} locale
 * @param {Intl.NumberFormatOptions} options
 * @returns {(n: number) => SignedPatterns}
 */
function signedPatterns(locale, options) {
  const plain = new Intl.NumberFormat(locale, options);
  const signed = new Intl.NumberFormat(locale, { ...options, signDisplay: "always" });
  const { minus, plus } = signs(locale);
  return (n) => {
    const all = [plain.formatToParts(n), plain.formatToParts(-n), signed.formatToParts(n)].map(numberPattern);
    return same(all, [all[0], `-${minus}|${all[0]}`, `+${plus}|${all[0]}`]) ? all[0] : all;
  };
}

/** @param {string} locale */
function signs(locale) {
  const signed = new Intl.NumberFormat(locale, { signDisplay: "always" });
  return { minus: partOf(signed.formatToParts(-1), "minusSign"), plus: partOf(signed.formatToParts(1), "plusSign") };
}

/**
 * @param {string} locale
 * @param {Intl.NumberFormatOptions} options
 */
function layout(locale, options) {
  const parts = new Intl.NumberFormat(locale, { ...options, minimumFractionDigits: 1 }).formatToParts(1e9);
  const groups = parts.filter((part) => part.type === "integer");
  return {
    pattern: signedPatterns(locale, options)(1),
    group: partOf(parts, "group"),
    decimal: partOf(parts, "decimal"),
    groupSize: groups[groups.length - 2].value.length,
  };
}

/**
 * For each power of ten: how many places the point moves, and which of `forms` goes around the digits.
 * @param {string} locale
 * @param {Intl.NumberFormatOptions} options
 */
function compact(locale, options) {
  /** @type {Intl.NumberFormatOptions} */
  const settings = { ...options, notation: "compact", maximumSignificantDigits: 21, useGrouping: false };
  const format = new Intl.NumberFormat(locale, settings);
  const patterns = signedPatterns(locale, settings);
  /** @type {Record<string, SignedPatterns>[]} */
  const forms = [];
  const powers = range(20).map((power) => {
    const places = requiredPart(format.formatToParts(2 * 10 ** power), "integer").length - 1;
    const shift = power - places;
    if (shift === 0) return 0;
    const samples = [1, 2, 5, 0.5, 0, 11, 12].filter((n) => n < 9 * 10 ** places).map((n) => 10 ** places + n);
    /** @param {number} n */
    const patternOf = (n) => patterns(Number(`${n}e${shift}`));
    // French has a word for exactly a thousand.
    const exact = places === 0 && !patternOf(1).includes("#") && patternOf(1.5).includes("#");
    const byCategory = byPlural(locale, samples, patternOf);
    const form = typeof byCategory === "string" || Array.isArray(byCategory) ? { other: byCategory } : byCategory;
    return [shift, intern(forms, exact ? { ...form, exactlyOne: patternOf(1) } : form)];
  });
  while (same(powers.at(-1), powers.at(-2))) powers.pop();
  return { powers, forms };
}

// A sign such as £ shows the bare pattern. Letters next to the digits would add a space.
/** @type {Intl.NumberFormatOptions} */
const POUNDS = { style: "currency", currency: "GBP", currencyDisplay: "narrowSymbol" };

/** @param {string} locale */
export function numbers(locale) {
  /**
   * @param {number} n
   * @param {Intl.NumberFormatOptions} [options]
   */
  const format = (n, options) => new Intl.NumberFormat(locale, options).formatToParts(n);
  return {
    ...signs(locale),
    nan: partOf(format(NaN), "nan"),
    exponent: partOf(format(1, { notation: "scientific" }), "exponentSeparator"),
    groupsFrom: partOf(format(1000), "group") ? 4 : 5,
    decimal: layout(locale, {}),
    percent: layout(locale, { style: "percent" }),
    standard: layout(locale, POUNDS),
    accounting: layout(locale, { ...POUNDS, currencySign: "accounting" }),
    short: compact(locale, {}),
    long: compact(locale, { compactDisplay: "long" }),
    money: compact(locale, POUNDS),
  };
}

const CURRENCIES = Intl.supportedValuesOf("currency");

/**
 * A currency's symbol and narrow symbol, and its layouts if it has its own.
 * @param {string} locale
 */
export function currencies(locale) {
  const usual = layout(locale, POUNDS);
  /** @param {Layout} found */
  const bare = (found) => JSON.stringify(found).replaceAll(/\|'\u00a0/g, "");
  const entries = CURRENCIES.map((currency) => {
    /** @type {(currencyDisplay: "symbol" | "narrowSymbol") => Intl.NumberFormatOptions} */
    const options = (currencyDisplay) => ({ style: "currency", currency, currencyDisplay });
    /** @param {"symbol" | "narrowSymbol"} display */
    const symbol = (display) => partOf(new Intl.NumberFormat(locale, options(display)).formatToParts(1), "currency");
    const own = layout(locale, options("narrowSymbol"));
    /** @type {(string | undefined | { standard: Layout, accounting: Layout })[]} */
    const entry = [symbol("symbol"), symbol("narrowSymbol")];
    if (bare(own) !== bare(usual)) {
      const accounting = layout(locale, { ...options("narrowSymbol"), currencySign: "accounting" });
      entry.push({ standard: own, accounting });
    }
    return [currency, entry];
  });
  return Object.fromEntries(entries.filter(([currency, entry]) => !same(entry, [currency, currency])));
}

export function currencyDigits() {
  /** @param {string} currency */
  const digitsOf = (currency) =>
    new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits;
  const unusual = CURRENCIES.filter((currency) => digitsOf(currency) !== 2);
  return table(unusual, digitsOf);
}

/** @param {string} locale */
export function currencyNames(locale) {
  return table(CURRENCIES, (currency) => {
    /** @type {Intl.NumberFormatOptions} */
    const options = { style: "currency", currency, currencyDisplay: "name", maximumFractionDigits: 0 };
    const format = new Intl.NumberFormat(locale, options);
    return byPlural(locale, [1, 2], (n) => partOf(format.formatToParts(n), "currency"));
  });
}

/** @param {string} locale */
export function units(locale) {
  const rates = `kilometer-per-hour mile-per-hour meter-per-second mile-per-gallon liter-per-kilometer byte-per-second
    kilobyte-per-second megabyte-per-second gigabyte-per-second bit-per-second kilobit-per-second megabit-per-second
    gigabit-per-second`.split(/\s+/);
  const entries = [...Intl.supportedValuesOf("unit"), ...rates].flatMap((unit) =>
    /** @type {const} */ (["long", "short", "narrow"]).map((unitDisplay) => {
      const format = new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay });
      return [`${unit} ${unitDisplay}`, byPlural(locale, [1, 2], (n) => numberPattern(format.formatToParts(n)))];
    }),
  );
  return Object.fromEntries(entries);
}
