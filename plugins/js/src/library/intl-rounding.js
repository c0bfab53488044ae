/* exported intlRounding */

/**
 * Rounds a number's shortest decimal spelling, as other engines do: 1.005 goes up, though the double is below it.
 * @param {Host} host
 * @returns {IntlRounding}
 */
function intlRounding(host) {
  /** @type {IntlOptionReader} */
  const { choice, integer, unsupported } = host.load("intlOptions");

  const MODES = ["ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfExpand", "halfTrunc", "halfEven"];

  /** @type {IntlRounding["parse"]} */
  function parse(negative, text) {
    const e = text.indexOf("e");
    const mantissa = e < 0 ? text : text.slice(0, e);
    const dot = mantissa.indexOf(".");
    const all = dot < 0 ? mantissa : mantissa.slice(0, dot) + mantissa.slice(dot + 1);
    let zeros = 0;
    while (all[zeros] === "0") zeros++;
    const point = (dot < 0 ? all.length : dot) - zeros + (e < 0 ? 0 : Number(text.slice(e + 1)));
    return { negative, digits: zeros > 0 ? all.slice(zeros) : all, point };
  }

  /**
   * Whether cutting after `keep` digits moves away from zero.
   * @type {(number: IntlDecimal, keep: number, mode: string) => boolean}
   */
  function grows({ negative, digits }, keep, mode) {
    const next = digits[keep] ?? "0";
    if (mode === "halfExpand") return next >= "5";
    const more = /[1-9]/.test(digits.slice(Math.max(keep + 1, 0)));
    const half = mode.startsWith("half");
    if (half && (next !== "5" || more)) return next >= "5";
    if (next === "0" && !more) return false;
    if (mode === "halfEven") return Number(digits[keep - 1]) % 2 === 1;
    const direction = half ? mode.slice(4).toLowerCase() : mode;
    return direction === "expand" || direction === (negative ? "floor" : "ceil");
  }

  /** @type {(number: IntlDecimal, keep: number, mode: string) => IntlDecimal} */
  function cut(number, keep, mode) {
    const { negative, digits, point } = number;
    if (keep >= digits.length || digits === "") return number;
    if (!grows(number, keep, mode)) return { negative, digits: keep > 0 ? digits.slice(0, keep) : "", point };
    if (keep <= 0) return { negative, digits: "1", point: point - keep + 1 };
    let last = keep - 1;
    while (digits[last] === "9") last--;
    if (last < 0) return { negative, digits: "1", point: point + 1 };
    return { negative, digits: digits.slice(0, last) + (Number(digits[last]) + 1), point };
  }

  return {
    parse,

    fromNumber: (finite) => parse(finite < 0 || 1 / finite < 0, `${Math.abs(finite)}`),

    create(options, usualLeast, usualMost, compact) {
      const leastInteger = integer(options, "minimumIntegerDigits", 1, 21) ?? 1;
      const givenLeast = integer(options, "minimumSignificantDigits", 1, 21);
      const givenMost = integer(options, "maximumSignificantDigits", givenLeast ?? 1, 21);
      const significant = givenLeast !== undefined || givenMost !== undefined;
      const leastSignificant = givenLeast ?? 1;
      const mostSignificant = givenMost ?? 21;

      const askedLeast = significant ? undefined : integer(options, "minimumFractionDigits", 0, 100);
      const askedMost = significant ? undefined : integer(options, "maximumFractionDigits", askedLeast ?? 0, 100);
      // Whole numbers, but two digits of a small one: 1.2K and 123K.
      const brief = compact && !significant && askedLeast === undefined && askedMost === undefined;
      const least = brief ? 0 : (askedLeast ?? Math.min(usualLeast, askedMost ?? usualLeast));
      const most = brief ? 0 : (askedMost ?? Math.max(usualMost, least));

      const mode = choice(options, "roundingMode", MODES, "halfExpand");
      const trailingZeros = choice(options, "trailingZeroDisplay", ["auto", "stripIfInteger"], "auto");
      choice(options, "roundingPriority", ["auto"], "auto");
      if ((integer(options, "roundingIncrement", 1, 5000) ?? 1) !== 1) {
        throw unsupported("roundingIncrement", options.roundingIncrement, [1]);
      }

      return {
        resolved: {
          minimumIntegerDigits: leastInteger,
          ...(!significant && { minimumFractionDigits: least, maximumFractionDigits: most }),
          ...(significant && { minimumSignificantDigits: leastSignificant, maximumSignificantDigits: mostSignificant }),
          ...(brief && { minimumSignificantDigits: 1, maximumSignificantDigits: 2 }),
          roundingIncrement: 1,
          roundingMode: mode,
          roundingPriority: brief ? "morePrecision" : "auto",
          trailingZeroDisplay: trailingZeros,
        },

        round: (number) =>
          cut(number, significant ? mostSignificant : brief ? Math.max(number.point, 2) : number.point + most, mode),

        spell({ digits, point }) {
          const places = digits === "" ? 1 : point;
          let end = digits.length;
          while (end > places && digits[end - 1] === "0") end--;
          const whole = places > 0 ? digits.slice(0, places).padEnd(places, "0") : "";
          const fraction = places < 0 ? "0".repeat(-places) + digits.slice(0, end) : digits.slice(places, end);
          const padded = fraction !== "" || trailingZeros === "auto";
          return {
            integer: whole.padStart(leastInteger, "0"),
            fraction: padded ? fraction.padEnd(significant ? leastSignificant - places : least, "0") : "",
          };
        },
      };
    },
  };
}
