/* exported intl */

/**
 * `Intl` and the `toLocale…` methods. Each kind of formatter is loaded when it is first used.
 * @param {Host} host
 */
function intl(host) {
  const FORMATTER = Symbol("formatter");
  const MOST_CACHED = 200;
  const { getTime } = Date.prototype;
  const numberValue = Number.prototype.valueOf;

  /** @type {Map<string, IntlFormatter>} */
  const cache = new Map();
  let cachedFor = host.setting();

  /** @type {() => IntlLocales} */
  const localeRules = () => host.load("intlLocales");

  /**
   * Text that stands for an argument, unless JSON would lose some of it.
   * @param {unknown} argument
   */
  function keyOf(argument) {
    if (argument === undefined) return "";
    if (typeof argument === "string") return `'${argument}`;
    if (argument === null) return undefined;
    if (Object.getPrototypeOf(argument) !== Object.prototype && !Array.isArray(argument)) return undefined;
    try {
      const json = JSON.stringify(argument);
      return json.includes("null") ? undefined : json;
    } catch {
      return undefined;
    }
  }

  /**
   * @param {string} file
   * @param {unknown} locales
   * @param {unknown} options
   * @param {IntlDateUse} [use]
   * @returns {IntlFormatter}
   */
  function formatter(file, locales, options, use) {
    const localesKey = keyOf(locales);
    const optionsKey = keyOf(options);
    if (localesKey === undefined || optionsKey === undefined) return host.load(file).create(locales, options, use);
    const setting = host.setting();
    if (setting.locale !== cachedFor.locale || setting.timeZone !== cachedFor.timeZone) {
      cache.clear();
      cachedFor = setting;
    }
    const key = `${file}\n${use}\n${optionsKey}\n${localesKey}`;
    const known = cache.get(key);
    if (known) return known;
    const made = host.load(file).create(locales, options, use);
    if (cache.size >= MOST_CACHED) cache.clear();
    cache.set(key, made);
    return made;
  }

  /** @type {(object: object, key: PropertyKey, value: unknown) => void} */
  const define = (object, key, value) => {
    Object.defineProperty(object, key, { value, writable: true, configurable: true });
  };

  const Intl = {};
  define(Intl, Symbol.toStringTag, "Intl");
  define(Intl, "getCanonicalLocales", (/** @type {unknown} */ locales) => localeRules().canonical(locales));

  /**
   * @param {string} name
   * @param {string} file
   * @param {{ bound?: string, methods?: string[], missing?: string[] }} members
   */
  function defineClass(name, file, { bound, methods = [], missing = [] }) {
    /** @type {(object: any) => IntlFormatter} */
    const formatterOf = (object) => {
      const found = object?.[FORMATTER];
      if (found) return found;
      throw new TypeError(`this is not an Intl.${name}`);
    };

    /** @type {(locales?: unknown, options?: unknown) => object} */
    const constructor = function (locales, options) {
      // The standard lets only the classes that have a bound method be called.
      if (!new.target && !bound) throw new TypeError(`Intl.${name} needs \`new\``);
      const { prototype } = new.target ?? constructor;
      return Object.create(prototype, { [FORMATTER]: { value: formatter(file, locales, options) } });
    };
    define(constructor, "name", name);
    define(constructor, "supportedLocalesOf", (/** @type {unknown} */ locales) =>
      name === "Collator" ? localeRules().canonical(locales) : localeRules().supported(locales),
    );

    const { prototype } = constructor;
    define(prototype, Symbol.toStringTag, `Intl.${name}`);
    /** @type {(this: unknown) => object} */
    const resolvedOptions = function () {
      return JSON.parse(JSON.stringify(formatterOf(this).resolved));
    };
    define(prototype, "resolvedOptions", resolvedOptions);
    if (bound) {
      Object.defineProperty(prototype, bound, {
        configurable: true,
        get() {
          return formatterOf(this)[bound];
        },
      });
    }
    for (const method of methods) {
      /** @type {(this: unknown, ...values: unknown[]) => unknown} */
      const forward = function (...values) {
        return formatterOf(this)[method](...values);
      };
      define(prototype, method, forward);
    }
    for (const method of missing) {
      define(prototype, method, () => {
        throw new RangeError(`${method} is not supported. Use ${bound ?? methods[0]} on each end of the range.`);
      });
    }
    define(Intl, name, constructor);
  }

  const formats = { bound: "format", methods: ["formatToParts"], missing: ["formatRange", "formatRangeToParts"] };
  defineClass("NumberFormat", "intlNumbers", formats);
  defineClass("DateTimeFormat", "intlDates", formats);
  defineClass("Collator", "intlCollation", { bound: "compare" });
  defineClass("PluralRules", "intlPlurals", { methods: ["select"], missing: ["selectRange"] });
  defineClass("RelativeTimeFormat", "intlRelativeTimes", { methods: ["format", "formatToParts"] });
  defineClass("ListFormat", "intlLists", { methods: ["format", "formatToParts"] });

  /** @type {(use: IntlDateUse) => (this: Date, locales?: unknown, options?: unknown) => string} */
  const dateMethod = (use) =>
    function (locales, options) {
      const time = getTime.call(this);
      return Number.isNaN(time) ? "Invalid Date" : formatter("intlDates", locales, options, use).format(time);
    };

  return {
    Intl,
    /** @type {(this: unknown, locales?: unknown, options?: unknown) => string} */
    numberToLocaleString(locales, options) {
      const value = typeof this === "bigint" || this instanceof BigInt ? this.valueOf() : numberValue.call(this);
      return formatter("intlNumbers", locales, options).format(value);
    },
    dateToLocaleString: dateMethod("both"),
    dateToLocaleDateString: dateMethod("date"),
    dateToLocaleTimeString: dateMethod("time"),
  };
}
