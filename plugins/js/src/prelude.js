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

  Object.assign(globalThis, {
    console: { log: print, info: print, warn: print, error: print, debug: print, table: print, dir: print },
    tools,
    /** @type {(input: { subagentType?: string }) => Promise<unknown>} */
    task: ({ subagentType, ...rest }) => call("task", { subagent_type: subagentType, ...rest }),
  });

  return {
    show,
    busy: () => effects > 0,

    /** @param {string[]} names */
    begin(names) {
      open = new Map();
      effects = 0;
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
