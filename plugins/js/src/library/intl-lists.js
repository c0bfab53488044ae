/* exported intlLists */

/**
 * `Intl.ListFormat`.
 * @param {Host} host
 * @returns {IntlClass}
 */
function intlLists(host) {
  /** @type {IntlLocales} */
  const { data, resolve } = host.load("intlLocales");
  /** @type {IntlOptionReader} */
  const { choice, from } = host.load("intlOptions");

  /**
   * Spanish changes "y" and "o" before a word that starts with the same sound.
   * @type {(separator: string, next: string) => string}
   */
  function spanish(separator, next) {
    if (separator === " y " && /^(i|hi(?![ae]))/i.test(next)) return " e ";
    if (separator === " o " && /^(h?o|8|11( |$))/i.test(next)) return " u ";
    return separator;
  }

  return {
    create(locales, given) {
      const { name, source } = resolve(locales);
      const options = from(given);
      const type = choice(options, "type", ["conjunction", "disjunction", "unit"], "conjunction");
      const style = choice(options, "style", ["long", "short", "narrow"], "long");
      const [pair, start, middle, end] = data(source, "lists")[`${type} ${style}`].split("|");

      /** @type {(list?: Iterable<unknown>) => IntlPart[]} */
      function formatToParts(list = []) {
        const items = [...list];
        /** @type {IntlPart[]} */
        const parts = [];
        items.forEach((item, place) => {
          if (typeof item !== "string") throw new TypeError(`a list holds only strings, not ${String(item)}`);
          const usual = items.length === 2 ? pair : place === items.length - 1 ? end : place === 1 ? start : middle;
          const separator = source.startsWith("es-") ? spanish(usual, item) : usual;
          if (place > 0 && separator) parts.push({ type: "literal", value: separator });
          parts.push({ type: "element", value: item });
        });
        return parts;
      }

      return {
        resolved: { locale: name, type, style },
        formatToParts,
        /** @param {Iterable<unknown>} [list] */
        format: (list) =>
          formatToParts(list)
            .map((part) => part.value)
            .join(""),
      };
    },
  };
}
