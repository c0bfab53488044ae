/* exported install */

/**
 * @typedef {object} Natives
 * @property {(tool: string, json: string) => number} start
 * @property {(line: string) => void} log
 *
 * @typedef {object} OpenCall
 * @property {string} tool
 * @property {(value: unknown) => void} resolve
 * @property {(error: Error) => void} reject
 */

/**
 * Defines `console`, `tools` and `task`, and returns what the interpreter needs to drive them.
 * @param {Natives} natives
 */
function install({ start, log }) {
  // Taken now, since a script may declare these names for itself.
  const { Error, Map, Object, Promise, RegExp, Set, String } = globalThis;
  const { parse, stringify } = JSON;

  /** @type {Map<number, OpenCall>} */
  let open = new Map();
  let effects = 0;
  let raced = false;

  /** @type {(tool: string, input: unknown) => Promise<unknown>} */
  const call = (tool, input) =>
    new Promise((resolve, reject) => {
      open.set(start(tool, stringify(input ?? {})), { tool, resolve, reject });
      if (tool !== "sleep") effects++;
    });

  /**
   * JSON, with a stand-in for what JSON can't hold.
   * @type {(value: unknown) => string}
   */
  const show = (value) => {
    if (typeof value !== "object" || value instanceof Error || value instanceof RegExp) {
      return String(value);
    }
    /** @type {{ holder: unknown, original: unknown }[]} */
    const path = [];
    return stringify(value, function (_key, original) {
      if (typeof original === "bigint" || original instanceof Error) return String(original);
      if (typeof original !== "object" || original === null) return original;
      while (path.length > 0 && path.at(-1)?.holder !== this) path.pop();
      if (path.some((step) => step.original === original)) return "[Circular]";
      const holder = original instanceof Map || original instanceof Set ? [...original] : original;
      path.push({ holder, original });
      return holder;
    });
  };

  /** @type {(...values: unknown[]) => void} */
  const print = (...values) => log(values.map(show).join(" "));

  /** @type {Record<string, (input: unknown) => Promise<unknown>>} */
  const tools = {};

  /** @type {Record<string, (...values: unknown[]) => void>} */
  const console = { assert: (holds, ...values) => holds || print("Assertion failed:", ...values) };
  for (const name of ["log", "info", "warn", "error", "debug", "trace", "table", "dir", "group"]) console[name] = print;
  // The clock stands still while a script computes, so there is nothing to time.
  for (const name of ["time", "timeEnd", "timeLog", "groupEnd"]) console[name] = () => {};

  /** @type {(input: { subagentType?: string, responseSchema?: object }) => Promise<unknown>} */
  const task = ({ subagentType, responseSchema, ...rest }) =>
    call("task", { subagent_type: subagentType, response_schema: responseSchema, ...rest });
  Object.assign(globalThis, { task });

  for (const name of /** @type {const} */ (["race", "any"])) {
    const original = Promise[name];
    /** @type {(this: PromiseConstructor, promises: Iterable<unknown>) => any} */
    Promise[name] = function (promises) {
      raced = true;
      return original.call(this, promises);
    };
  }

  return {
    show,
    // A call that nobody awaits still has to happen, but a timer that lost a race needn't.
    busy: () => (raced ? effects : open.size) > 0,

    /** @param {string[]} names */
    begin(names) {
      open = new Map();
      effects = 0;
      raced = false;
      // An earlier script may have used these names for something of its own.
      Object.assign(globalThis, { console, tools });
      for (const name of names) {
        const camel = name.replace(/[-_]+(.)/g, (_, letter) => letter.toUpperCase());
        tools[name] = (input) => call(name, input);
        tools[camel] ??= tools[name];
      }
    },

    /**
     * @param {number} id
     * @param {string} text The result as JSON, or the message of a failure.
     * @param {string} [code] The kind of failure.
     */
    settle(id, text, code) {
      const settled = open.get(id);
      if (!settled) return;
      open.delete(id);
      if (settled.tool !== "sleep") effects--;
      if (code) settled.reject(Object.assign(new Error(`${settled.tool}: ${text}`), { code }));
      else settled.resolve(parse(text));
    },
  };
}
