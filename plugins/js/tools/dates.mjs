import { isEnglish } from "./languages.mjs";
import { partOf, requiredPart } from "./parts.mjs";
import { intern, range, same, table } from "./tables.mjs";

/** @typedef {Intl.DateTimeFormatOptions} Options */
/** @typedef {keyof typeof CHOICES} Option */
/** @typedef {keyof typeof EVERY} NamedField */

const NUMERIC = /** @type {const} */ (["numeric", "2-digit"]);
export const TEXTUAL = /** @type {const} */ (["narrow", "short", "long"]);
const STYLES = /** @type {const} */ (["full", "long", "medium", "short"]);

// intl-dates.js has the same lists, in the same order.
const CHOICES = {
  weekday: TEXTUAL,
  era: TEXTUAL,
  year: NUMERIC,
  month: [...NUMERIC, ...TEXTUAL],
  day: NUMERIC,
  hour: NUMERIC,
  minute: NUMERIC,
  second: NUMERIC,
  timeZoneName: ["short", "long", "shortOffset", "longOffset"],
  dateStyle: STYLES,
  timeStyle: STYLES,
  fractionalSecondDigits: [3],
  hourCycle: ["h23"],
};
/** @type {Partial<Record<Intl.DateTimeFormatPartTypes, string>>} */
const DATE_KINDS = {
  weekday: "E",
  era: "G",
  year: "y",
  month: "M",
  day: "d",
  dayPeriod: "a",
  hour: "h",
  minute: "m",
  second: "s",
  fractionalSecond: "S",
  timeZoneName: "z",
};

// The first has a single digit in every field. Together they tell a locale's lists of names apart.
const MOMENTS = [Date.UTC(2009, 2, 4, 5, 6, 7), Date.UTC(2009, 8, 5, 13), Date.UTC(2009, 5, 7, 21)];
const EVERY = {
  weekday: range(7).map((day) => Date.UTC(2009, 2, 1 + day)),
  era: [Date.UTC(-5, 0), Date.UTC(2009, 0)],
  month: range(12).map((month) => Date.UTC(2009, month)),
  dayPeriod: range(24).map((hour) => Date.UTC(2009, 0, 1, hour, 30, 30)),
};

// Some versions of Node put a narrow no-break space before "PM", and the same versions do not in `format`.
/** @param {string} text */
const plainSpaces = (text) => text.replaceAll("\u202f", " ");

/**
 * @param {string} type
 * @returns {type is NamedField}
 */
const isNamed = (type) => type in EVERY;

/**
 * @param {string} type
 * @returns {type is Option}
 */
const isOption = (type) => type in CHOICES;

/** @type {(option: Option, options: Options) => number} */
const placeOfChoice = (option, options) => CHOICES[option].findIndex((choice) => choice === options[option]);

/**
 * A field in a pattern is written as it was asked for, unless a number follows its kind. That is a place in the
 * field's CHOICES, or in its `names`, which begin in the same order.
 *
 * Patterns are found in trees with a level for each option. A node is a pattern, or a list of places in `nodes`:
 * one for the option's absence, and one for each of its CHOICES.
 * @param {string} locale
 */
export function dates(locale) {
  /** @param {Options} options */
  const formatter = (options) => new Intl.DateTimeFormat(locale, { timeZone: "UTC", hourCycle: "h12", ...options });
  /** @type {(format: Intl.DateTimeFormat, type: NamedField) => string[]} */
  const listOf = (format, type) =>
    EVERY[type].map((time) => plainSpaces(requiredPart(format.formatToParts(time), type)));
  /** @type {(type: NamedField, width: string) => string[]} */
  const inDate = (type, width) =>
    listOf(formatter({ year: "numeric", month: "long", day: "numeric", [type]: width }), type);
  const names = table(["weekday", "era", "month"], (type) => CHOICES[type].map((width) => inDate(type, width)));
  names.month[0] = range(12, 1).map(String);
  names.month[1] = names.month[0].map((month) => month.padStart(2, "0"));
  names.dayPeriod = [];
  if (!isEnglish(locale)) names.era = [];

  /** @type {Map<string, string[]>} */
  const lists = new Map();
  /** @param {Options} options */
  const patternOf = (options) => {
    const format = formatter(options);
    const samples = MOMENTS.map((time) => format.formatToParts(time));
    const parts = samples[0].map(({ type, value }) => {
      if (type === "literal") return `'${plainSpaces(value)}`;
      // Minutes and seconds seldom have the width that is asked for. Always naming it makes more patterns alike.
      const asked = type === "minute" || type === "second" || !isOption(type) ? -1 : placeOfChoice(type, options);
      let found = asked;
      if (isNamed(type)) {
        const key = [type, options[type], ...samples.map((sample) => partOf(sample, type))].join();
        const list = lists.get(key) ?? listOf(format, type);
        lists.set(key, list);
        if (!same(names[type][asked], list)) found = intern(names[type], list);
      } else if (type === "timeZoneName") {
        if (options.timeStyle) found = options.timeStyle === "full" ? 1 : 0;
      } else if (type !== "fractionalSecond") found = value.length === 2 ? 1 : 0;
      return `${DATE_KINDS[type]}${found === asked ? "" : found}`;
    });
    return parts.join("|");
  };

  /** @type {(string | number[])[]} */
  const nodes = [];
  /** @type {Map<string, number>} */
  const places = new Map();
  /**
   * @param {Option[]} levels
   * @param {(options: Options) => string} leafOf
   * @param {Options} options
   * @returns {number}
   */
  const tree = ([option, ...rest], leafOf, options = {}) => {
    let node;
    if (option === undefined) node = leafOf(options);
    else {
      const branches = [options, ...CHOICES[option].map((choice) => ({ ...options, [option]: choice }))];
      node = branches.map((chosen) => tree(rest, leafOf, chosen));
      const [first] = node;
      if (node.every((place) => place === first) && typeof nodes[first] === "string") return first;
    }
    const key = JSON.stringify(node);
    const place = places.get(key) ?? nodes.push(node) - 1;
    places.set(key, place);
    return place;
  };

  // Eras are for English only: Node 20 aborts on some of the other patterns that have one.
  /** @type {Option[]} */
  const dateOptions = ["month", "day", "year", "weekday"];
  if (isEnglish(locale)) dateOptions.push("era");
  // Asked for nothing but an era or a zone, Node would add a date.
  const date = tree(dateOptions, (options) =>
    options.weekday || options.year || options.month || options.day ? patternOf(options) : "G",
  );
  /** @type {Option[]} */
  const timeOptions = ["hourCycle", "hour", "minute", "second", "fractionalSecondDigits", "timeZoneName", "weekday"];
  const time = tree(timeOptions, (options) => {
    const present = [options.hour, options.minute, options.second, options.fractionalSecondDigits].map((it) =>
      it ? "x" : " ",
    );
    const run = present.join("").trim();
    // intl-dates.js refuses a gap, such as hours and seconds without minutes.
    if (run.includes(" ")) return "";
    return run || options.weekday ? patternOf(options) : "z";
  });
  // With both styles, "D" and "T" stand for the pattern that each has alone.
  const style = tree(["hourCycle", "dateStyle", "timeStyle"], (options) => {
    if (!options.dateStyle || !options.timeStyle) return patternOf(options);
    return `|${patternOf(options)}|`
      .replace(`|${patternOf({ ...options, timeStyle: undefined })}|`, "|D|")
      .replace(`|${patternOf({ ...options, dateStyle: undefined })}|`, "|T|")
      .slice(1, -1);
  });

  /** @type {Options} */
  const clock = { hour: "numeric", minute: "numeric", hourCycle: "h23" };
  /** @param {Options} options */
  const text = (options) => plainSpaces(formatter(options).format(MOMENTS[0]));
  /** @type {Options[]} */
  const lengths = [{ month: "long", weekday: "long" }, { month: "long" }, { month: "short" }, { month: "numeric" }];
  const joins = lengths.map((fields) => {
    /** @type {Options} */
    const day = { ...fields, year: "numeric", day: "numeric" };
    const pieces = text({ ...day, ...clock })
      .replace(text(day), "|D|")
      .replace(text(clock), "|T|")
      .split("|");
    return pieces
      .filter(Boolean)
      .map((piece) => (piece === "D" || piece === "T" ? piece : `'${piece}`))
      .join("|");
  });

  const { hourCycle } = new Intl.DateTimeFormat(locale, { hour: "numeric" }).resolvedOptions();
  const joined = Object.entries(names).map(([type, all]) => [type, all.map((list) => list.join("|"))]);
  return { hourCycle, ...Object.fromEntries(joined), joins, patterns: { date, time, style, nodes } };
}
