/* exported intlCollation */

/**
 * `Intl.Collator`, on the collator that `localeCompare` uses.
 * @param {Host} host
 * @returns {IntlClass}
 */
function intlCollation(host) {
  /** @type {IntlLocales} */
  const { first } = host.load("intlLocales");
  /** @type {IntlOptionReader} */
  const { choice, from, tagged } = host.load("intlOptions");

  return {
    create(locales, given) {
      const { name: locale, keywords } = first(locales);
      const options = from(given);
      const usage = choice(options, "usage", ["sort"], "sort");
      const collation = tagged(options, "collation", keywords.co, ["default"]) ?? "default";
      const numeric = options.numeric === undefined ? keywords.kn === "true" : Boolean(options.numeric);
      const caseFirst = tagged(options, "caseFirst", keywords.kf, ["upper", "lower", "false"]);
      const sensitivity = choice(options, "sensitivity", ["base", "accent", "case", "variant"], "variant");
      const ignorePunctuation = Boolean(options.ignorePunctuation);
      return {
        resolved: {
          locale,
          usage,
          sensitivity,
          ignorePunctuation,
          collation,
          numeric,
          caseFirst: caseFirst ?? "false",
        },
        /** @type {(a: unknown, b: unknown) => number} */
        compare: (a, b) => host.compare(`${a}`, `${b}`, locale, numeric, sensitivity, caseFirst, ignorePunctuation),
      };
    },
  };
}
