// Writes ../src/library/locales.txt, by asking Node's own Intl to format samples and recording their shapes.
// Run it with `node plugins/js/tools/locales.mjs`. It also reads the system's tzdata.zi, for the zones' aliases.
//
// A line is named "<locale>/<topic>" and holds a flat object. With a `base`, it holds only what differs from that
// locale's line, and null for what it lacks. A pattern is a row of parts joined by "|". The first character of a
// part is its kind, and "'" is literal text.

import { readFileSync, writeFileSync } from "node:fs";
import { versions } from "node:process";
import { URL } from "node:url";

// A language's main locale comes first. All of these use the Gregorian calendar and Latin digits.
const LOCALES = `en-US en-GB en-AU en-CA en-IE en-IN en-NZ en-SG en-ZA cs-CZ da-DK de-DE de-AT de-CH es-ES es-MX fi-FI
  fr-FR fr-CA fr-CH hi-IN id-ID it-IT ja-JP ko-KR nb-NO nl-NL pl-PL pt-BR pt-PT ru-RU sv-SE tr-TR uk-UA vi-VN zh-CN
  zh-TW`.split(/\s+/);

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const range = (length, from = 0) => Array.from({ length }, (_, i) => from + i);
const table = (keys, valueOf) => Object.fromEntries(keys.map((key) => [key, valueOf(key)]));
const partOf = (parts, type) => parts.find((part) => part.type === type)?.value;
const isEnglish = (locale) => locale.startsWith("en-");

/** The place of `value` in `list`, where it is added if it is new. */
function intern(list, value) {
  const index = list.findIndex((known) => same(known, value));
  return index < 0 ? list.push(value) - 1 : index;
}

// Plurals

const CATEGORIES = ["zero", "one", "two", "few", "many", "other"];

/** A category is a digit: its place in CATEGORIES. */
function plurals(locale) {
  return table(["cardinal", "ordinal"], (type) => {
    const rules = new Intl.PluralRules(locale, { type });
    const fractional = new Intl.PluralRules(locale, { type, minimumFractionDigits: 1 });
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

/** What `textOf` gives for the first sample of each plural category, where that is not what "other" has. */
function byPlural(locale, samples, textOf) {
  const rules = new Intl.PluralRules(locale);
  const forms = {};
  for (const n of samples) forms[rules.select(n)] ??= textOf(n);
  const other = forms.other ?? Object.values(forms).at(-1);
  const distinct = Object.entries(forms).filter(([, form]) => !same(form, other));
  return distinct.length > 0 ? { ...Object.fromEntries(distinct), other } : other;
}

// Numbers

const DIGITS = new Set(["integer", "group", "decimal", "fraction"]);
const NUMBER_KINDS = { literal: "'", minusSign: "-", plusSign: "+", percentSign: "%", compact: "c", unit: "u" };

function numberPattern(parts) {
  return parts
    .filter((part, i) => !(DIGITS.has(part.type) && DIGITS.has(parts[i - 1]?.type)))
    .map(({ type, value }) => (DIGITS.has(type) ? "#" : type === "currency" ? "$" : NUMBER_KINDS[type] + value))
    .join("|");
}

/** The patterns without a sign, with a minus and with a plus, or only the first if a sign just goes in front. */
function signedPatterns(locale, options) {
  const plain = new Intl.NumberFormat(locale, options);
  const signed = new Intl.NumberFormat(locale, { ...options, signDisplay: "always" });
  const { minus, plus } = signs(locale);
  return (n) => {
    const all = [plain.formatToParts(n), plain.formatToParts(-n), signed.formatToParts(n)].map(numberPattern);
    return same(all, [all[0], `-${minus}|${all[0]}`, `+${plus}|${all[0]}`]) ? all[0] : all;
  };
}

function signs(locale) {
  const signed = new Intl.NumberFormat(locale, { signDisplay: "always" });
  return { minus: partOf(signed.formatToParts(-1), "minusSign"), plus: partOf(signed.formatToParts(1), "plusSign") };
}

function layout(locale, options) {
  const parts = new Intl.NumberFormat(locale, { ...options, minimumFractionDigits: 1 }).formatToParts(1e9);
  return {
    pattern: signedPatterns(locale, options)(1),
    group: partOf(parts, "group"),
    decimal: partOf(parts, "decimal"),
    groupSize: parts.filter((part) => part.type === "integer").at(-2).value.length,
  };
}

/** For each power of ten: how many places the point moves, and which of `forms` goes around the digits. */
function compact(locale, options) {
  const settings = { ...options, notation: "compact", maximumSignificantDigits: 21, useGrouping: false };
  const format = new Intl.NumberFormat(locale, settings);
  const patterns = signedPatterns(locale, settings);
  const forms = [];
  const powers = range(20).map((power) => {
    const places = partOf(format.formatToParts(2 * 10 ** power), "integer").length - 1;
    const shift = power - places;
    if (shift === 0) return 0;
    const samples = [1, 2, 5, 0.5, 0, 11, 12].filter((n) => n < 9 * 10 ** places).map((n) => 10 ** places + n);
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
const POUNDS = { style: "currency", currency: "GBP", currencyDisplay: "narrowSymbol" };

function numbers(locale) {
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

/** A currency's symbol and narrow symbol, and its layouts if it has its own. */
function currencies(locale) {
  const usual = layout(locale, POUNDS);
  const bare = (found) => JSON.stringify(found).replaceAll(/\|'\u00a0/g, "");
  const entries = CURRENCIES.map((currency) => {
    const options = (currencyDisplay) => ({ style: "currency", currency, currencyDisplay });
    const symbol = (display) => partOf(new Intl.NumberFormat(locale, options(display)).formatToParts(1), "currency");
    const own = layout(locale, options("narrowSymbol"));
    const entry = [symbol("symbol"), symbol("narrowSymbol")];
    if (bare(own) !== bare(usual)) {
      const accounting = layout(locale, { ...options("narrowSymbol"), currencySign: "accounting" });
      entry.push({ standard: own, accounting });
    }
    return [currency, entry];
  });
  return Object.fromEntries(entries.filter(([currency, entry]) => !same(entry, [currency, currency])));
}

function currencyDigits() {
  const digitsOf = (currency) =>
    new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits;
  const unusual = CURRENCIES.filter((currency) => digitsOf(currency) !== 2);
  return table(unusual, digitsOf);
}

function currencyNames(locale) {
  return table(CURRENCIES, (currency) => {
    const options = { style: "currency", currency, currencyDisplay: "name", maximumFractionDigits: 0 };
    const format = new Intl.NumberFormat(locale, options);
    return byPlural(locale, [1, 2], (n) => partOf(format.formatToParts(n), "currency"));
  });
}

function units(locale) {
  const rates = `kilometer-per-hour mile-per-hour meter-per-second mile-per-gallon liter-per-kilometer byte-per-second
    kilobyte-per-second megabyte-per-second gigabyte-per-second bit-per-second kilobit-per-second megabit-per-second
    gigabit-per-second`.split(/\s+/);
  const entries = [...Intl.supportedValuesOf("unit"), ...rates].flatMap((unit) =>
    ["long", "short", "narrow"].map((unitDisplay) => {
      const format = new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay });
      return [`${unit} ${unitDisplay}`, byPlural(locale, [1, 2], (n) => numberPattern(format.formatToParts(n)))];
    }),
  );
  return Object.fromEntries(entries);
}

// Dates

const NUMERIC = ["numeric", "2-digit"];
const TEXTUAL = ["narrow", "short", "long"];
const STYLES = ["full", "long", "medium", "short"];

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
const plainSpaces = (text) => text.replaceAll("\u202f", " ");

/**
 * A field in a pattern is written as it was asked for, unless a number follows its kind. That is a place in the
 * field's CHOICES, or in its `names`, which begin in the same order.
 *
 * Patterns are found in trees with a level for each option. A node is a pattern, or a list of places in `nodes`:
 * one for the option's absence, and one for each of its CHOICES.
 */
function dates(locale) {
  const formatter = (options) => new Intl.DateTimeFormat(locale, { timeZone: "UTC", hourCycle: "h12", ...options });
  const listOf = (format, type) => EVERY[type].map((time) => plainSpaces(partOf(format.formatToParts(time), type)));
  const inDate = (type, width) =>
    listOf(formatter({ year: "numeric", month: "long", day: "numeric", [type]: width }), type);
  const names = table(["weekday", "era", "month"], (type) => CHOICES[type].map((width) => inDate(type, width)));
  names.month[0] = range(12, 1).map(String);
  names.month[1] = names.month[0].map((month) => month.padStart(2, "0"));
  names.dayPeriod = [];
  if (!isEnglish(locale)) names.era = [];

  const lists = new Map();
  const patternOf = (options) => {
    const format = formatter(options);
    const samples = MOMENTS.map((time) => format.formatToParts(time));
    const parts = samples[0].map(({ type, value }) => {
      if (type === "literal") return `'${plainSpaces(value)}`;
      // Minutes and seconds seldom have the width that is asked for. Always naming it makes more patterns alike.
      const asked = type === "minute" || type === "second" ? -1 : (CHOICES[type]?.indexOf(options[type]) ?? -1);
      let found = asked;
      if (type in names) {
        const key = [type, options[type], ...samples.map((sample) => partOf(sample, type))].join();
        if (!lists.has(key)) lists.set(key, listOf(format, type));
        if (!same(names[type][asked], lists.get(key))) found = intern(names[type], lists.get(key));
      } else if (type === "timeZoneName") {
        if (options.timeStyle) found = options.timeStyle === "full" ? 1 : 0;
      } else if (type !== "fractionalSecond") found = value.length === 2 ? 1 : 0;
      return DATE_KINDS[type] + (found === asked ? "" : found);
    });
    return parts.join("|");
  };

  const nodes = [];
  const places = new Map();
  const tree = ([option, ...rest], leafOf, options = {}) => {
    let node;
    if (option === undefined) node = leafOf(options);
    else {
      node = [options, ...CHOICES[option].map((choice) => ({ ...options, [option]: choice }))];
      node = node.map((chosen) => tree(rest, leafOf, chosen));
      if (node.every((place) => place === node[0]) && typeof nodes[node[0]] === "string") return node[0];
    }
    const key = JSON.stringify(node);
    if (!places.has(key)) places.set(key, nodes.push(node) - 1);
    return places.get(key);
  };

  // Eras are for English only: Node 20 aborts on some of the other patterns that have one.
  const dateOptions = ["month", "day", "year", "weekday", ...(isEnglish(locale) ? ["era"] : [])];
  // Asked for nothing but an era or a zone, Node would add a date.
  const date = tree(dateOptions, (options) =>
    options.weekday || options.year || options.month || options.day ? patternOf(options) : "G",
  );
  const timeOptions = ["hourCycle", "hour", "minute", "second", "fractionalSecondDigits", "timeZoneName", "weekday"];
  const time = tree(timeOptions, (options) => {
    const present = ["hour", "minute", "second", "fractionalSecondDigits"].map((name) => (options[name] ? "x" : " "));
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

  const clock = { hour: "numeric", minute: "numeric", hourCycle: "h23" };
  const text = (options) => plainSpaces(formatter(options).format(MOMENTS[0]));
  const joins = [{ month: "long", weekday: "long" }, { month: "long" }, { month: "short" }, { month: "numeric" }].map(
    (fields) => {
      const day = { ...fields, year: "numeric", day: "numeric" };
      const pieces = text({ ...day, ...clock })
        .replace(text(day), "|D|")
        .replace(text(clock), "|T|")
        .split("|");
      return pieces
        .filter(Boolean)
        .map((piece) => (piece === "D" || piece === "T" ? piece : `'${piece}`))
        .join("|");
    },
  );

  const { hourCycle } = new Intl.DateTimeFormat(locale, { hour: "numeric" }).resolvedOptions();
  const joined = Object.entries(names).map(([type, all]) => [type, all.map((list) => list.join("|"))]);
  return { hourCycle, ...Object.fromEntries(joined), joins, patterns: { date, time, style, nodes } };
}

// Zones

const SEASONS = [Date.UTC(2025, 0, 15), Date.UTC(2025, 6, 15)];

const zoneFormat = (locale, timeZone, timeZoneName) => new Intl.DateTimeFormat(locale, { timeZone, timeZoneName });
const zoneName = (format, time) => partOf(format.formatToParts(time), "timeZoneName");

function offsetOf(zone, time) {
  const [, sign, hours = 0, minutes = 0] = /^GMT(?:(.)(\d+):(\d+))?/.exec(
    zoneName(zoneFormat("en", zone, "longOffset"), time),
  );
  return (sign === "-" ? -60 : 60) * (60 * hours + Number(minutes));
}

/** Zones that have the same offsets and names, such as those of Central European Time. */
function zoneFamilies() {
  const listed = readFileSync("/usr/share/zoneinfo/tzdata.zi", "utf8").matchAll(/^(?:Z|L \S+) (\S+)/gm);
  const families = new Map();
  for (const zone of [...listed].map((match) => match[1]).sort()) {
    let format;
    try {
      format = zoneFormat("en", zone, "long");
    } catch {
      continue; // Node doesn't know it.
    }
    const names = SEASONS.map((time) => zoneName(format, time));
    if (names.every((name) => name.startsWith("GMT"))) continue;
    const offsets = [...new Set(SEASONS.map((time) => offsetOf(zone, time)))];
    const short = SEASONS.map((time) => zoneName(zoneFormat("en", zone, "short"), time));
    const key = [names, short, offsets].join();
    if (!families.has(key)) families.set(key, { offsets, zones: [] });
    families.get(key).zones.push(zone);
  }
  return [...families.values()];
}

const FAMILIES = zoneFamilies();

// Outside English, only these and the zones of the locale's own country have long names.
const WELL_KNOWN = `UTC Europe/London Europe/Lisbon Europe/Paris Europe/Athens Europe/Moscow America/New_York
  America/Chicago America/Denver America/Los_Angeles America/Sao_Paulo Asia/Kolkata Asia/Shanghai Asia/Tokyo
  Australia/Sydney`.split(/\s+/);

/** The shapes of an offset, and names under "<width> <family>", in the order of the family's offsets. */
function zones(locale) {
  const region = new Intl.Locale(locale);
  const own = region.getTimeZones?.() ?? region.timeZones;
  const found = {};
  for (const width of ["short", "long"]) {
    const offset = (zone) => zoneName(zoneFormat(locale, zone, `${width}Offset`), SEASONS[0]);
    const shapes = ["Etc/GMT-3", "Asia/Tehran", "Etc/GMT+3", "America/St_Johns"].map((zone) =>
      offset(zone).replace(/30/, "{m}").replace(/03/, "{hh}").replace(/3/, "{h}"),
    );
    found[width] = [...shapes, offset("UTC")];
    FAMILIES.forEach(({ offsets, zones }, family) => {
      const zone = zones.find((name) => WELL_KNOWN.includes(name)) ?? zones.find((name) => own.includes(name));
      if (width === "long" && !zone && !isEnglish(locale)) return;
      const named = zoneFormat(locale, zone ?? zones[0], width);
      const names = SEASONS.slice(0, offsets.length).map((time) => zoneName(named, time));
      const shown = names.map((name) => (/[+−-]\d/.test(name) ? "" : name));
      if (shown.some(Boolean)) found[`${width} ${family}`] = shown.join("|");
    });
  }
  return found;
}

// Words

/** Under "<unit> <style>": the past, the future, and words for -2 to 2. A style that is like the last is left out. */
function relativeTimes(locale) {
  const found = {};
  for (const unit of ["second", "minute", "hour", "day", "week", "month", "quarter", "year"]) {
    let last;
    for (const style of ["long", "short", "narrow"]) {
      const always = new Intl.RelativeTimeFormat(locale, { style });
      const auto = new Intl.RelativeTimeFormat(locale, { style, numeric: "auto" });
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

/** Under "<type> <style>": what stands between two items, and between the first, middle and last of more. */
function lists(locale) {
  const entries = ["conjunction", "disjunction", "unit"].flatMap((type) =>
    TEXTUAL.map((style) => {
      const format = new Intl.ListFormat(locale, { type, style });
      const between = (length) => format.format(Array(length).fill("#")).split("#").slice(1, -1);
      return [`${type} ${style}`, [...between(2), ...between(4)].join("|")];
    }),
  );
  return Object.fromEntries(entries);
}

// The file

const lines = [
  `# Derived from Unicode CLDR ${versions.cldr}, © Unicode, Inc., under the Unicode License v3 (https://www.unicode.org/license.txt).`,
  "# Written by plugins/js/tools/locales.mjs, which describes the format. Don't edit it.",
];
const write = (name, value) => lines.push(`${name}\t${JSON.stringify(value)}`);

function difference(base, from, to) {
  const changed = Object.keys({ ...from, ...to }).filter((key) => !same(from[key], to[key]));
  return { base, ...table(changed, (key) => to[key] ?? null) };
}

/** Writes each locale's line in its shortest form. Few locales may be a base, so that few lines are read for one. */
function writeTopic(topic, derive, locales = LOCALES) {
  const whole = new Map();
  for (const locale of locales) {
    const data = derive(locale);
    const main = LOCALES.find((other) => other.startsWith(locale.slice(0, 3)));
    const bases = ["en-US", "en-GB", main].filter((base) => whole.has(base));
    const forms = [data, ...bases.map((base) => difference(base, whole.get(base), data))];
    write(`${locale}/${topic}`, forms.sort((a, b) => JSON.stringify(a).length - JSON.stringify(b).length)[0]);
    whole.set(locale, data);
  }
}

write("und/locales", LOCALES);
write("und/currency-digits", currencyDigits());
write(
  "und/zones",
  FAMILIES.map(({ offsets, zones }) => [offsets, ` ${zones.join(" ")} `]),
);
writeTopic("numbers", numbers);
writeTopic("currencies", currencies);
writeTopic("currency-names", currencyNames, LOCALES.filter(isEnglish));
writeTopic("units", units, LOCALES.filter(isEnglish));
writeTopic("plurals", plurals);
writeTopic("dates", dates);
writeTopic("zones", zones);
writeTopic("relative-times", relativeTimes);
writeTopic("lists", lists);
writeFileSync(new URL("../src/library/locales.txt", import.meta.url), `${lines.join("\n")}\n`);
