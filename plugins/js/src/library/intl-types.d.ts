// What the intl*.js files give each other.

type IntlOptions = Record<string, any>;

/** What one choice of locale and options does. It never changes, so `Intl` objects that were made alike share one. */
type IntlFormatter = { resolved: object } & Record<string, any>;

/** Which method a formatter is for: `toLocaleDateString`, `toLocaleTimeString` or `toLocaleString`. */
type IntlDateUse = "date" | "time" | "both";

type IntlPart = { type: string; value: string };

/** A number as 0.`digits` × 10^`point`. The digits have no leading zeros, so zero has none at all. */
type IntlDecimal = { negative: boolean; digits: string; point: number };

/** What stands before and after the decimal point. */
type IntlDigits = { integer: string; fraction: string };

interface IntlLocale {
  /** What `resolvedOptions` calls it. */
  name: string;
  /** The locale in locales.txt that stands for it. */
  source: string;
  /** From the tag's `-u-` extension. */
  keywords: Record<string, string>;
}

interface IntlLocales {
  data(source: string, topic: string): any;
  canonical(locales: unknown): string[];
  supported(locales: unknown): string[];
  /** The first of the locales, or the user's own, whether or not locales.txt has it. */
  first(locales: unknown): Omit<IntlLocale, "source">;
  /** The first of the locales that is supported, or the user's own if none is named. */
  resolve(locales: unknown): IntlLocale;
}

interface IntlOptionReader {
  from(options: unknown): IntlOptions;
  choice<Fallback>(options: IntlOptions, name: string, choices: string[], fallback: Fallback): string | Fallback;
  integer(options: IntlOptions, name: string, least: number, most: number): number | undefined;
  /** For an option that a language tag can also give, as `keyword`. */
  tagged(options: IntlOptions, name: string, keyword: string | undefined, choices: string[]): string | undefined;
  unsupported(name: string, value: unknown, supported: unknown[]): RangeError;
}

interface IntlRounding {
  /** `text` is digits, with at most a point and an exponent after "e". */
  parse(negative: boolean, text: string): IntlDecimal;
  fromNumber(finite: number): IntlDecimal;
  /** `usualLeast` and `usualMost` are the style's fraction digits. */
  create(options: IntlOptions, usualLeast: number, usualMost: number, compact: boolean): IntlPrecision;
}

interface IntlPrecision {
  resolved: object;
  round(number: IntlDecimal): IntlDecimal;
  spell(rounded: IntlDecimal): IntlDigits;
}

/** A file behind one of `Intl`'s classes. */
interface IntlClass {
  create(locales: unknown, options: unknown, use?: IntlDateUse): IntlFormatter;
}

interface IntlPlurals extends IntlClass {
  /** The form that goes with a number. Where all are the same, locales.txt has just the one. */
  formFor(forms: any, source: string, digits: IntlDigits | undefined): any;
}

interface IntlZoneNames {
  namer(source: string, zone: string, style: string): (time: number, offset: number) => string;
}
