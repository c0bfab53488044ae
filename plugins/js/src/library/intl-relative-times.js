/* exported intlRelativeTimes */

/**
 * `Intl.RelativeTimeFormat`.
 * @param {Host} host
 * @returns {IntlClass}
 */
function intlRelativeTimes(host) {
  /** @type {IntlLocales} */
  const { data, resolve } = host.load("intlLocales");
  /** @type {IntlOptionReader} */
  const { choice, from, tagged, unsupported } = host.load("intlOptions");
  /** @type {IntlPlurals} */
  const { formFor } = host.load("intlPlurals");
  /** @type {IntlClass} */
  const numberFormats = host.load("intlNumbers");

  const UNITS = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"];
  const STYLES = ["narrow", "short", "long"];

  return {
    create(locales, given) {
      const { name, source, keywords } = resolve(locales);
      const options = from(given);
      const numberingSystem = tagged(options, "numberingSystem", keywords.nu, ["latn"]) ?? "latn";
      const style = choice(options, "style", STYLES, "long");
      const numeric = choice(options, "numeric", ["always", "auto"], "always");
      const phrases = data(source, "relative-times");
      const styles = STYLES.slice(STYLES.indexOf(style));
      const numbers = numberFormats.create(source, undefined);

      /** @type {(value: any, givenUnit: unknown) => IntlPart[]} */
      function formatToParts(value, givenUnit) {
        const amount = +value;
        const spelled = `${givenUnit}`;
        const unit = spelled.endsWith("s") ? spelled.slice(0, -1) : spelled;
        if (!Number.isFinite(amount)) throw new RangeError(`a relative time must be finite, not ${amount}`);
        if (!UNITS.includes(unit)) throw unsupported("unit", spelled, UNITS);

        const [past, future, words] = styles.map((known) => phrases[`${unit} ${known}`]).find(Boolean);
        const word = numeric === "auto" && words.split("|")[amount + 2];
        if (word) return [{ type: "literal", value: word }];
        const size = Math.abs(amount);
        const tense = amount < 0 || Object.is(amount, -0) ? past : future;
        const [before, after] = formFor(tense, source, numbers.digitsOf(size)).split("#");
        /** @type {IntlPart[]} */
        const digits = after === undefined ? [] : numbers.formatToParts(size);
        return [
          { type: "literal", value: before },
          ...digits.map((part) => ({ ...part, unit })),
          { type: "literal", value: after },
        ].filter((part) => part.value);
      }

      return {
        resolved: { locale: name, style, numeric, numberingSystem },
        formatToParts,
        /** @type {(value: unknown, unit: unknown) => string} */
        format: (value, unit) => formatToParts(value, unit).reduce((text, part) => text + part.value, ""),
      };
    },
  };
}
