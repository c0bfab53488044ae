/* exported intlPlurals */

/**
 * `Intl.PluralRules`, and the plural categories that choose words for the other classes.
 * @param {Host} host
 * @returns {IntlPlurals}
 */
function intlPlurals(host) {
  /** @type {IntlLocales} */
  const { data, resolve } = host.load("intlLocales");
  /** @type {IntlOptionReader} */
  const { choice, from } = host.load("intlOptions");
  /** @type {IntlRounding} */
  const { create, fromNumber } = host.load("intlRounding");

  const CATEGORIES = ["zero", "one", "two", "few", "many", "other"];

  /** @type {(source: string, digits: IntlDigits, type?: string) => string} */
  function category(source, { integer, fraction }, type = "cardinal") {
    const { cycle, exceptions, millions, fractions } = data(source, "plurals")[type];
    const whole = Number(integer);
    const fractional = Number(fraction) > 0;
    if (type === "cardinal" ? fraction !== "" : fractional) {
      return CATEGORIES[fractions[2 * Math.min(whole, 2) + Number(fractional)]];
    }
    if (whole > 0 && integer.endsWith("000000")) return CATEGORIES[millions];
    return CATEGORIES[exceptions[whole] ?? cycle[Number(integer.slice(-2))]];
  }

  return {
    formFor: (forms, source, digits) =>
      forms.other === undefined ? forms : ((digits && forms[category(source, digits)]) ?? forms.other),

    create(locales, given) {
      const { name, source } = resolve(locales);
      const options = from(given);
      const type = choice(options, "type", ["cardinal", "ordinal"], "cardinal");
      choice(options, "notation", ["standard"], "standard");
      const { resolved, round, spell } = create(options, 0, 3, false);
      const { cycle, exceptions, millions, fractions } = data(source, "plurals")[type];
      const used = [cycle, Object.values(exceptions), millions, fractions].join();
      const pluralCategories = CATEGORIES.filter((_, place) => used.includes(`${place}`));
      return {
        resolved: { locale: name, type, ...resolved, pluralCategories },
        /** @param {any} value */
        select(value) {
          const number = +value;
          return Number.isFinite(number) ? category(source, spell(round(fromNumber(number))), type) : "other";
        },
      };
    },
  };
}
