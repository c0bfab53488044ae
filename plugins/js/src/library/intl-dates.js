/* exported intlDates */

/**
 * One part of a pattern. `local` holds the zone's wall clock in its UTC fields.
 * @typedef {object} IntlDateField
 * @property {string} type
 * @property {string | number} [width] What `resolvedOptions` calls it.
 * @property {(local: Date, year: number, time: number, offset: number) => string} write
 */

/**
 * `Intl.DateTimeFormat`.
 * @param {Host} host
 * @returns {IntlClass}
 */
function intlDates(host) {
  /** @type {IntlLocales} */
  const { data, resolve } = host.load("intlLocales");
  /** @type {IntlOptionReader} */
  const { choice, from, integer, tagged } = host.load("intlOptions");

  const NUMERIC = ["numeric", "2-digit"];
  const TEXTUAL = ["narrow", "short", "long"];
  const STYLES = ["full", "long", "medium", "short"];

  /**
   * locales.txt counts on the order of each list.
   * @type {Record<string, string[]>}
   */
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
  };

  /** @type {Record<string, string>} */
  const TYPES = {
    E: "weekday",
    G: "era",
    y: "year",
    M: "month",
    d: "day",
    a: "dayPeriod",
    h: "hour",
    m: "minute",
    s: "second",
    S: "fractionalSecond",
    z: "timeZoneName",
  };

  const LAST_TIME = 8.64e15;
  // The calendar repeats after 400 years, weekdays included.
  const CYCLE = 146097 * 86400000;

  /** @type {(given: string) => { name: string, offsetAt: (time: number) => number }} */
  function zoneOf(given) {
    const fixed = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(given);
    if (fixed) {
      const [, sign, hours, minutes = "00"] = fixed;
      const offset = (sign === "-" ? -60 : 60) * (60 * Number(hours) + Number(minutes));
      return { name: `${offset < 0 ? "-" : "+"}${hours}:${minutes}`, offsetAt: () => offset };
    }
    if (/^(etc\/)?(utc|gmt)$/i.test(given)) return { name: "UTC", offsetAt: () => 0 };
    const name = host.zone(given, 0)?.name;
    if (!name) throw new RangeError(`"${given}" is not a time zone. Use a name like "Europe/Rome", "UTC" or "+01:00".`);
    return { name, offsetAt: (time) => host.zone(name, time)?.offset ?? 0 };
  }

  /**
   * The fields and styles that are asked for, or the usual ones.
   * @type {(options: IntlOptions, use: IntlDateUse | undefined) => IntlOptions}
   */
  function wanted(options, use) {
    /** @type {IntlOptions} */
    const asked = {};
    for (const name of Object.keys(CHOICES)) asked[name] = choice(options, name, CHOICES[name], undefined);
    asked.fractionalSecondDigits = integer(options, "fractionalSecondDigits", 1, 3);
    if (options.dayPeriod !== undefined) throw new RangeError("dayPeriod is not supported. Use hour12 for AM and PM.");

    if (asked.dateStyle || asked.timeStyle) {
      const field = Object.keys(asked).find((name) => asked[name] && !name.endsWith("Style"));
      if (field) throw new TypeError(`${field} can't go with dateStyle or timeStyle`);
      if (use === "date" && asked.timeStyle) throw new TypeError("timeStyle needs toLocaleString");
      if (use === "time" && asked.dateStyle) throw new TypeError("dateStyle needs toLocaleString");
      return asked;
    }
    const date = asked.weekday || asked.year || asked.month || asked.day;
    const time = asked.hour || asked.minute || asked.second || asked.fractionalSecondDigits;
    if (use === "date" ? date : use === "time" ? time : date || time) return asked;
    if (use !== "time") Object.assign(asked, { year: "numeric", month: "numeric", day: "numeric" });
    if (use === "time" || use === "both")
      Object.assign(asked, { hour: "numeric", minute: "numeric", second: "numeric" });
    return asked;
  }

  /** @type {(pattern: string, date: string, time: string) => string} */
  const joined = (pattern, date, time) =>
    pattern
      .split("|")
      .map((code) => (code === "D" ? date : code === "T" ? time : code))
      .join("|");

  /** @type {(dates: any, asked: IntlOptions, hourCycle: string) => string} */
  function patternOf({ patterns, joins }, asked, hourCycle) {
    const { nodes } = patterns;
    /** @type {(name: string) => number} */
    const branch = (name) => CHOICES[name].indexOf(asked[name]) + 1;
    /** @type {(root: number, branches: number[]) => string} */
    const find = (root, branches) =>
      branches.reduce((node, taken) => (typeof node === "string" ? node : nodes[node[taken]]), nodes[root]);

    const cycle = hourCycle === "h23" || hourCycle === "h24" ? 1 : 0;
    if (asked.dateStyle || asked.timeStyle) {
      const [date, time] = ["dateStyle", "timeStyle"].map(branch);
      const { style } = patterns;
      return joined(find(style, [cycle, date, time]), find(style, [cycle, date, 0]), find(style, [cycle, 0, time]));
    }

    const date = find(patterns.date, ["month", "day", "year", "weekday", "era"].map(branch));
    const clock = [
      ...["hour", "minute", "second"].map(branch),
      asked.fractionalSecondDigits ? 1 : 0,
      branch("timeZoneName"),
    ];
    if (!clock.some(Boolean)) return date;
    const time = find(patterns.time, [cycle, ...clock, 0]);
    if (!time) throw new RangeError("a gap among hour, minute, second and fractionalSecondDigits is not supported");
    // A weekday alone has patterns of its own with the time.
    if (!(asked.era || asked.year || asked.month || asked.day)) {
      return find(patterns.time, [cycle, ...clock, branch("weekday")]);
    }
    const length = asked.month === "long" ? (asked.weekday ? 0 : 1) : asked.month === "short" ? 2 : 3;
    return joined(joins[length], date, time);
  }

  /** @type {(number: number) => string} */
  const twoDigits = (number) => (number < 10 ? `0${number}` : `${number}`);

  /**
   * @param {string} code One part of a pattern.
   * @param {{ source: string, asked: IntlOptions, hourCycle: string, zone: string }} context
   * @returns {IntlDateField}
   */
  function fieldOf(code, { source, asked, hourCycle, zone }) {
    const rest = code.slice(1);
    if (code[0] === "'") return { type: "literal", write: () => rest };
    const type = TYPES[code[0]];
    if (type === "fractionalSecond") {
      const width = asked.fractionalSecondDigits;
      return { type, width, write: (local) => `${1000 + local.getUTCMilliseconds()}`.slice(1, 1 + width) };
    }
    const form = rest ? Number(rest) : CHOICES[type].indexOf(asked[type]);
    const width = CHOICES[type]?.[form] ?? asked[type];
    const names = data(source, "dates")[type]?.[form].split("|");
    const spell = width === "2-digit" ? twoDigits : String;
    const hours = hourCycle === "h11" || hourCycle === "h12" ? 12 : 24;
    const zeroHour = hourCycle === "h12" || hourCycle === "h24" ? hours : 0;
    const lastYear = width === "2-digit" ? 100 : Infinity;

    /** @type {Record<string, IntlDateField["write"]>} */
    const writers = {
      weekday: (local) => names[local.getUTCDay()],
      era: (_, year) => names[year > 0 ? 1 : 0],
      year: (_, year) => spell((year > 0 ? year : 1 - year) % lastYear),
      month: (local) => names[local.getUTCMonth()],
      day: (local) => spell(local.getUTCDate()),
      dayPeriod: (local) => names[local.getUTCHours()],
      hour: (local) => spell(local.getUTCHours() % hours || zeroHour),
      minute: (local) => spell(local.getUTCMinutes()),
      second: (local) => spell(local.getUTCSeconds()),
    };
    if (type !== "timeZoneName") return { type, width, write: writers[type] };
    /** @type {IntlZoneNames} */
    const { namer } = host.load("intlZoneNames");
    const nameAt = namer(source, zone, width);
    return { type, width, write: (_local, _year, time, offset) => nameAt(time, offset) };
  }

  /** @type {(locales: unknown, given: unknown, use?: IntlDateUse) => IntlFormatter} */
  function create(locales, given, use) {
    const { name, source, keywords } = resolve(locales);
    const options = from(given);
    const dates = data(source, "dates");
    const calendar = tagged(options, "calendar", keywords.ca, ["gregory"]) ?? "gregory";
    const numberingSystem = tagged(options, "numberingSystem", keywords.nu, ["latn"]) ?? "latn";
    let hourCycle = tagged(options, "hourCycle", keywords.hc, ["h11", "h12", "h23", "h24"]) ?? dates.hourCycle;
    // Japanese counts the hours of each half of the day from 0.
    if (options.hour12 !== undefined) hourCycle = options.hour12 ? (source === "ja-JP" ? "h11" : "h12") : "h23";
    const zone = zoneOf(options.timeZone === undefined ? host.setting().timeZone : `${options.timeZone}`);
    const asked = wanted(options, use);
    if (asked.era && dates.era.length === 0) throw new RangeError(`era is supported in English only, not in ${source}`);
    const fields = patternOf(dates, asked, hourCycle)
      .split("|")
      .map((code) => fieldOf(code, { source, asked, hourCycle, zone: zone.name }));
    const writers = fields.map((field) => field.write);

    /** @type {(date: any) => string[]} */
    function texts(date) {
      const time = Math.trunc(date === undefined ? Date.now() : +date);
      if (!(Math.abs(time) <= LAST_TIME)) throw new RangeError("Invalid time value");
      const offset = zone.offsetAt(time);
      // On the first and the last day, the wall clock can be past what a Date holds.
      const cycles = Math.trunc(time / (LAST_TIME - CYCLE));
      const local = new Date(time - cycles * CYCLE + offset * 1000);
      const year = local.getUTCFullYear() + cycles * 400;
      return writers.map((write) => write(local, year, time, offset));
    }

    /** @type {IntlOptions} */
    const resolved = { locale: name, calendar, numberingSystem, timeZone: zone.name };
    if (asked.hour || asked.timeStyle) Object.assign(resolved, { hourCycle, hour12: /h1/.test(hourCycle) });
    const { dateStyle, timeStyle } = asked;
    for (const type of dateStyle || timeStyle ? [] : Object.values(TYPES)) {
      const option = type === "fractionalSecond" ? "fractionalSecondDigits" : type;
      resolved[option] = fields.find((field) => field.type === type)?.width;
    }

    return {
      resolved: { ...resolved, dateStyle, timeStyle },
      /** @param {unknown} date */
      format: (date) => texts(date).join(""),
      /** @param {unknown} date */
      formatToParts(date) {
        /** @type {IntlPart[]} */
        const parts = [];
        texts(date).forEach((value, place) => {
          const { type } = fields[place];
          const last = parts.at(-1);
          if (type === "literal" && last?.type === type) last.value += value;
          else parts.push({ type, value });
        });
        return parts;
      },
    };
  }

  return { create };
}
