/// <reference lib="es2024.string" />
/* exported url */

/**
 * Defines `URL` and `URLSearchParams`.
 * @param {Host} host
 */
function url(host) {
  /** @typedef {[name: string, value: string]} Pair */

  const SETTABLE = /** @type {const} */ ([
    "protocol",
    "username",
    "password",
    "host",
    "hostname",
    "port",
    "pathname",
    "search",
    "hash",
  ]);

  /** @type {(value: unknown) => string} */
  const text = (value) => `${value}`.toWellFormed();

  /** @type {(value: unknown) => string | undefined} */
  const optional = (value) => (value === undefined ? undefined : text(value));

  /** @type {(given: IArguments, count: number) => void} */
  const need = (given, count) => {
    if (given.length < count)
      throw new TypeError(count === 1 ? "An argument is needed" : "A name and a value are needed");
  };

  /** @type {(query: string) => Pair[]} */
  const pairsIn = (query) => host.parseQuery(query.startsWith("?") ? query.slice(1) : query);

  /** @type {(init: any) => Pair[]} */
  const pairsOf = (init) => {
    if (Object(init) !== init) return pairsIn(text(init ?? ""));
    return Array.from(init[Symbol.iterator] ? init : Object.entries(init), (/** @type {any} */ item) => {
      const pair = Object(item) === item ? [...item] : [];
      if (pair.length !== 2) throw new TypeError("Each item must be a name and a value");
      return [text(pair[0]), text(pair[1])];
    });
  };

  /**
   * Gives `params` a URL's query, and has it report its changes from then on.
   * @type {(params: URLSearchParams, query: string, changed: () => void) => void}
   */
  let attach;

  class URLSearchParams {
    #pairs;
    #changed = () => {};

    static {
      attach = (params, query, changed) => {
        params.#pairs = pairsIn(query);
        params.#changed = changed;
      };
    }

    /** @param {unknown} init */
    constructor(init = "") {
      this.#pairs = pairsOf(init);
    }

    /** @type {(name: unknown, value?: unknown) => (pair: Pair) => boolean} */
    static #matching(name, value) {
      const [wantedName, wantedValue] = [text(name), optional(value)];
      return (pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
    }

    get size() {
      return this.#pairs.length;
    }

    /** @type {(name: unknown, value: unknown) => void} */
    append(name, value) {
      need(arguments, 2);
      this.#pairs.push([text(name), text(value)]);
      this.#changed();
    }

    /** @type {(name: unknown, value?: unknown) => void} */
    delete(name, value) {
      need(arguments, 1);
      const matches = URLSearchParams.#matching(name, value);
      this.#pairs = this.#pairs.filter((pair) => !matches(pair));
      this.#changed();
    }

    /** @param {unknown} name */
    get(name) {
      need(arguments, 1);
      return this.#pairs.find(URLSearchParams.#matching(name))?.[1] ?? null;
    }

    /** @param {unknown} name */
    getAll(name) {
      need(arguments, 1);
      return this.#pairs.filter(URLSearchParams.#matching(name)).map((pair) => pair[1]);
    }

    /** @type {(name: unknown, value?: unknown) => boolean} */
    has(name, value) {
      need(arguments, 1);
      return this.#pairs.some(URLSearchParams.#matching(name, value));
    }

    /** @type {(name: unknown, value: unknown) => void} */
    set(name, value) {
      need(arguments, 2);
      /** @type {Pair} */
      const given = [text(name), text(value)];
      const first = this.#pairs.findIndex((pair) => pair[0] === given[0]);
      this.#pairs = this.#pairs.filter((pair) => pair[0] !== given[0]);
      this.#pairs.splice(first < 0 ? this.#pairs.length : first, 0, given);
      this.#changed();
    }

    sort() {
      this.#pairs.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
      this.#changed();
    }

    /** @returns {Generator<Pair>} */
    *entries() {
      // By index, since a loop sees the changes that it makes.
      for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]];
    }

    *keys() {
      for (const [name] of this.entries()) yield name;
    }

    *values() {
      for (const [, value] of this.entries()) yield value;
    }

    /** @type {(visit: (value: string, name: string, params: URLSearchParams) => void, receiver?: unknown) => void} */
    forEach(visit, receiver) {
      if (typeof visit !== "function") throw new TypeError("forEach needs a function");
      for (const [name, value] of this.entries()) visit.call(receiver, value, name, this);
    }

    [Symbol.iterator]() {
      return this.entries();
    }

    toString() {
      return host.formatQuery(this.#pairs);
    }
  }

  /** @type {(input: unknown, base?: unknown) => NonNullable<ReturnType<Host["parseUrl"]>>} */
  const partsOf = (input, base) => {
    const [address, from] = [text(input), optional(base)];
    const parts = host.parseUrl(address, from);
    if (parts) return parts;
    throw new TypeError(`Invalid URL: "${address}"${from === undefined ? "" : ` with the base "${from}"`}`);
  };

  class URL {
    #parts;
    /** @type {URLSearchParams | undefined} */
    #params;
    /** Whether `#params` is ahead of `#parts`. Writing the query at every `append` would be quadratic. */
    #stale = false;

    static {
      for (const part of SETTABLE) {
        Object.defineProperty(this.prototype, part, {
          configurable: true,
          enumerable: true,
          /** @this {URL} */
          get() {
            return this.#current()[part];
          },
          /** @this {URL} */
          set(value) {
            this.#parts = host.changeUrl(this.href, part, text(value)) ?? this.#parts;
            if (part === "search") this.#share();
          },
        });
      }
    }

    /**
     * @param {unknown} input
     * @param {unknown} [base]
     */
    constructor(input, base) {
      need(arguments, 1);
      this.#parts = partsOf(input, base);
    }

    /** @type {(input: unknown, base?: unknown) => boolean} */
    static canParse(input, base) {
      need(arguments, 1);
      return host.parseUrl(text(input), optional(base)) !== undefined;
    }

    /** @type {(input: unknown, base?: unknown) => URL | null} */
    static parse(input, base) {
      need(arguments, 1);
      return URL.canParse(input, base) ? new URL(input, base) : null;
    }

    #current() {
      if (this.#stale) this.#parts = host.changeUrl(this.#parts.href, "search", `${this.#params}`) ?? this.#parts;
      this.#stale = false;
      return this.#parts;
    }

    /** Puts the query of `#parts` into `#params`. */
    #share() {
      this.#stale = false;
      if (this.#params) attach(this.#params, this.#parts.search, () => (this.#stale = true));
    }

    get href() {
      return this.#current().href;
    }

    set href(value) {
      this.#parts = partsOf(value);
      this.#share();
    }

    get origin() {
      return this.#parts.origin;
    }

    get searchParams() {
      if (!this.#params) {
        this.#params = new URLSearchParams();
        this.#share();
      }
      return this.#params;
    }

    toString() {
      return this.href;
    }

    toJSON() {
      return this.href;
    }
  }

  for (const { name, prototype } of [URL, URLSearchParams]) {
    Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  }

  return { URL, URLSearchParams };
}
