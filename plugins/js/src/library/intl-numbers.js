/* exported intlNumbers */

/**
 * The parts around a number's digits, and their text.
 * @typedef {{ before: IntlPart[], after: IntlPart[], prefix: string, suffix: string, hasDigits: boolean }} IntlFrame
 */

/**
 * `Intl.NumberFormat`.
 * @param {Host} host
 * @returns {IntlClass}
 */
function intlNumbers(host) {
  /** @type {IntlLocales} */
  const { data, resolve } = host.load("intlLocales");
  /** @type {IntlOptionReader} */
  const { choice, from, tagged, unsupported } = host.load("intlOptions");
  /** @type {IntlRounding} */
  const rounding = host.load("intlRounding");
  const { fromNumber, parse } = rounding;

  /** @type {IntlPlurals["formFor"]} */
  const formFor = (forms, source, digits) => host.load("intlPlurals").formFor(forms, source, digits);

  /** @type {Record<string, string>} */
  const TYPES = {
    "'": "literal",
    "-": "minusSign",
    "+": "plusSign",
    "%": "percentSign",
    $: "currency",
    n: "currency",
    c: "compact",
    u: "unit",
  };
  const [UNSIGNED, MINUS, PLUS] = [0, 1, 2];

  /**
   * A decimal, or a number that is not finite. Text keeps the digits that a double would lose.
   * @type {(value: any) => IntlDecimal | number}
   */
  function read(value) {
    if (typeof value === "bigint" || value instanceof BigInt) {
      const text = `${value}`;
      return text[0] === "-" ? parse(true, text.slice(1)) : parse(false, text);
    }
    const number = +value;
    if (!Number.isFinite(number)) return number;
    const exact = typeof value === "string" && number !== 0 && /^[+-]?([\d.]+(?:e.+)?)$/.exec(value.trim());
    return exact ? parse(number < 0, exact[1]) : fromNumber(number);
  }

  /** @type {(number: IntlDecimal, places: number) => IntlDecimal} */
  const scaled = ({ negative, digits, point }, places) => ({ negative, digits, point: point + places });

  /** @type {(parts: IntlPart[]) => string} */
  const textOf = (parts) => parts.map((part) => part.value).join("");

  /**
   * @param {string} pattern
   * @param {string} symbol The currency's.
   * @param {boolean} finite
   * @returns {IntlFrame}
   */
  function frame(pattern, symbol, finite) {
    // Letters are kept apart from the digits, as in "CHF 5", but signs are not, as in "$5".
    const apart = (/** @type {string} */ edge) =>
      finite && !/[$¢-¥\u058f\u060b\u09f3\u0e3f\u17db\u20a0-\u20cf\uffe0-\uffe6]/.test(edge);
    let spaced = pattern;
    if (apart(symbol.slice(-1))) spaced = spaced.replace("$|#", () => "$|'\u00a0|#");
    if (apart(symbol.slice(0, 1))) spaced = spaced.replace("#|$", () => "#|'\u00a0|$");
    const codes = spaced.split("|");
    const parts = codes.map((code) => ({ type: TYPES[code[0]], value: code === "$" ? symbol : code.slice(1) }));
    const at = codes.indexOf("#");
    const before = at < 0 ? parts : parts.slice(0, at);
    const after = at < 0 ? [] : parts.slice(at + 1);
    return { before, after, prefix: textOf(before), suffix: textOf(after), hasDigits: at >= 0 };
  }

  /** @type {(source: string, topic: string, what: string) => Record<string, any>} */
  function englishOnly(source, topic, what) {
    const found = data(source, topic);
    if (!found) throw new RangeError(`${what} is supported in English only, not in ${source}`);
    return found;
  }

  /**
   * What the `style` option and those that go with it decide. `wording` is a pattern that goes around the rest.
   * @param {string} source
   * @param {IntlOptions} options
   * @returns {{ resolved: IntlOptions, layout: any, least: number, most: number, symbol?: string, wording?: any }}
   */
  function styleOf(source, options) {
    const numbers = data(source, "numbers");
    const style = choice(options, "style", ["decimal", "percent", "currency", "unit"], "decimal");
    const code = options.currency === undefined ? undefined : `${options.currency}`.toUpperCase();
    if (code !== undefined && !/^[A-Z]{3}$/.test(code)) {
      throw new RangeError(`currency must be a code of three letters, such as "EUR", not "${options.currency}"`);
    }
    if (style === "decimal") return { resolved: { style }, layout: numbers.decimal, least: 0, most: 3 };
    if (style === "percent") return { resolved: { style }, layout: numbers.percent, least: 0, most: 0 };
    if (options[style] === undefined) throw new TypeError(`style "${style}" needs the option ${style}`);

    if (code === undefined || style === "unit") {
      const unit = `${options.unit}`;
      const unitDisplay = choice(options, "unitDisplay", ["short", "narrow", "long"], "short");
      const units = englishOnly(source, "units", 'style "unit"');
      const wording = units[`${unit} ${unitDisplay}`];
      if (!wording) {
        const known = Object.keys(units).flatMap((key) => (key.endsWith(" long") ? [key.slice(0, -5)] : []));
        throw unsupported("unit", unit, known);
      }
      return { resolved: { style, unit, unitDisplay }, layout: numbers.decimal, least: 0, most: 3, wording };
    }

    const currencyDisplay = choice(options, "currencyDisplay", ["symbol", "narrowSymbol", "code", "name"], "symbol");
    const currencySign = choice(options, "currencySign", ["standard", "accounting"], "standard");
    const digits = data("und", "currency-digits")[code] ?? 2;
    const money = { resolved: { style, currency: code, currencyDisplay, currencySign }, least: digits, most: digits };
    if (currencyDisplay === "name") {
      const name = englishOnly(source, "currency-names", 'currencyDisplay "name"')[code] ?? code;
      const wording = { one: `#|' |n${name.one ?? name.other ?? name}`, other: `#|' |n${name.other ?? name}` };
      return { ...money, layout: numbers.decimal, wording };
    }
    const [wide = code, narrow = code, layouts = numbers] = data(source, "currencies")[code] ?? [];
    const symbol = currencyDisplay === "code" ? code : currencyDisplay === "symbol" ? wide : narrow;
    return { ...money, layout: layouts[options.signDisplay === "never" ? "standard" : currencySign], symbol };
  }

  /** @type {(options: IntlOptions, usual: string) => string | false} */
  function groupingOf(options, usual) {
    const { useGrouping } = options;
    if (useGrouping === undefined || useGrouping === "true" || useGrouping === "false") return usual;
    if (useGrouping === true) return "always";
    return useGrouping ? choice(options, "useGrouping", ["auto", "always", "min2"], usual) : false;
  }

  /** @type {(locales: unknown, given: unknown) => IntlFormatter} */
  function create(locales, given) {
    const { name, source, keywords } = resolve(locales);
    const options = from(given);
    const numbers = data(source, "numbers");
    const numberingSystem = tagged(options, "numberingSystem", keywords.nu, ["latn"]) ?? "latn";
    const { resolved, layout, least, most, symbol = "", wording } = styleOf(source, options);
    const percent = resolved.style === "percent";
    const notations = ["standard", "scientific", "engineering", ...(percent ? [] : ["compact"])];
    const notation = choice(options, "notation", notations, "standard");
    const compact = notation === "compact";
    const compactDisplay = choice(options, "compactDisplay", ["short", "long"], "short");
    const { round, spell, resolved: precision } = rounding.create(options, least, most, compact);
    const useGrouping = groupingOf(options, compact ? "min2" : "auto");
    const signDisplay = choice(options, "signDisplay", ["auto", "never", "always", "exceptZero", "negative"], "auto");

    const { decimal, group, groupSize } = layout;
    const groupsFrom = !useGrouping
      ? Infinity
      : useGrouping === "always"
        ? 4
        : useGrouping === "min2" || compact
          ? 5
          : numbers.groupsFrom;
    const { powers, forms } = numbers[symbol ? "money" : compactDisplay];

    /** @type {(negative: boolean, zero: boolean) => number} */
    function signOf(negative, zero) {
      if (signDisplay === "auto") return negative ? MINUS : UNSIGNED;
      if (signDisplay === "never" || (zero && signDisplay !== "always")) return UNSIGNED;
      return negative ? MINUS : signDisplay === "negative" ? UNSIGNED : PLUS;
    }

    const signs = ["", `-${numbers.minus}|`, `+${numbers.plus}|`];
    /** @type {Map<string, IntlFrame>} */
    const frames = new Map();

    /** @type {(patterns: string | string[], sign: number, words: string | undefined, finite: boolean) => IntlFrame} */
    function frameOf(patterns, sign, words, finite) {
      const inner = typeof patterns === "string" ? signs[sign] + patterns : patterns[sign];
      const pattern = words ? words.replace("#", () => inner) : inner;
      if (!finite) return frame(pattern, symbol, false);
      const found = frames.get(pattern) ?? frame(pattern, symbol, true);
      frames.set(pattern, found);
      return found;
    }

    const plainFrames = [UNSIGNED, MINUS, PLUS].map((sign) => frameOf(layout.pattern, sign, undefined, true));

    /** @param {number} point */
    const compactAt = (point) => (point > 0 && powers[Math.min(point, powers.length) - 1]) || [0];

    /**
     * How many places the notation moves the decimal point to the left.
     * @param {number} point
     */
    const shiftAt = (point) =>
      compact ? compactAt(point)[0] : notation === "scientific" ? point - 1 : 3 * Math.floor((point - 1) / 3);

    /** @type {(value: unknown) => { frame: IntlFrame, digits?: IntlDigits, special?: IntlPart, exponent?: number }} */
    function lay(value) {
      const exact = read(value);
      if (typeof exact === "number") {
        const nan = Number.isNaN(exact);
        const words = wording && formFor(wording, source, undefined);
        const special = nan ? { type: "nan", value: numbers.nan } : { type: "infinity", value: "∞" };
        return { frame: frameOf(layout.pattern, signOf(exact < 0, nan), words, false), special };
      }

      const number = percent ? scaled(exact, 2) : exact;
      let shift = notation === "standard" || number.digits === "" ? 0 : shiftAt(number.point);
      let rounded = round(shift === 0 ? number : scaled(number, -shift));
      const point = rounded.point + shift;
      // Rounding can reach the next power: 999,999 is 1M, not 1000K.
      if (notation !== "standard" && rounded.digits !== "" && shiftAt(point) !== shift) {
        shift = shiftAt(point);
        rounded = round(scaled(number, -shift));
      }
      const digits = spell(rounded);
      const sign = signOf(number.negative, rounded.digits === "");
      if (notation === "standard" && !wording) return { frame: plainFrames[sign], digits };

      let patterns = layout.pattern;
      if (compact && shift > 0) {
        const form = forms[compactAt(point)[1]];
        const one = !number.negative && Number(digits.integer) === 1 && digits.fraction === "";
        patterns = (one && form.exactlyOne) || formFor(form, source, digits);
      }
      const words = wording && formFor(wording, source, shift === 0 ? digits : undefined);
      const exponent = compact || notation === "standard" ? undefined : shift;
      return { frame: frameOf(patterns, sign, words, true), digits, exponent };
    }

    /** @type {(integer: string, separator: string) => string} */
    function grouped(integer, separator) {
      if (integer.length < groupsFrom) return integer;
      let end = integer.length - 3;
      let text = integer.slice(end);
      for (; end > groupSize; end -= groupSize) text = integer.slice(end - groupSize, end) + separator + text;
      return integer.slice(0, end) + separator + text;
    }

    /** @type {(value: unknown) => IntlPart[]} */
    function formatToParts(value) {
      const { frame, digits, special, exponent } = lay(value);
      const parts = special ? [special] : [];
      if (digits && frame.hasDigits) {
        for (const run of grouped(digits.integer, " ").split(" ")) {
          if (parts.length > 0) parts.push({ type: "group", value: group });
          parts.push({ type: "integer", value: run });
        }
        if (digits.fraction)
          parts.push({ type: "decimal", value: decimal }, { type: "fraction", value: digits.fraction });
      }
      if (exponent !== undefined) {
        parts.push({ type: "exponentSeparator", value: numbers.exponent });
        if (exponent < 0) parts.push({ type: "exponentMinusSign", value: numbers.minus });
        parts.push({ type: "exponentInteger", value: `${Math.abs(exponent)}` });
      }
      return [...frame.before, ...parts, ...frame.after].map((part) => ({ ...part }));
    }

    /** @param {unknown} value */
    function format(value) {
      const { frame, digits, exponent } = lay(value);
      if (!digits || !frame.hasDigits || exponent !== undefined) return textOf(formatToParts(value));
      const { integer, fraction } = digits;
      return frame.prefix + grouped(integer, group) + (fraction && decimal + fraction) + frame.suffix;
    }

    return {
      resolved: {
        locale: name,
        numberingSystem,
        ...resolved,
        ...precision,
        useGrouping,
        notation,
        ...(compact && { compactDisplay }),
        signDisplay,
      },
      format,
      formatToParts,
      /** @param {number} value */
      digitsOf: (value) => lay(value).digits,
    };
  }

  return { create };
}
