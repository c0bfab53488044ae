/* exported printing */

/** @param {Host} host */
function printing({ log }) {
  const { stringify } = JSON;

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
      // As null, the NaN of a sum that went wrong would pass for a missing value.
      const isOdd = typeof original === "bigint" || (typeof original === "number" && !isFinite(original));
      if (isOdd || original instanceof Error || original instanceof RegExp) return String(original);
      if (typeof original !== "object" || original === null) return original;
      while (path.length > 0 && path.at(-1)?.holder !== this) path.pop();
      if (path.some((step) => step.original === original)) return "[Circular]";
      const holder = original instanceof Map || original instanceof Set ? [...original] : original;
      path.push({ holder, original });
      return holder;
    });
  };

  /** @type {(...values: unknown[]) => void} */
  const print = (...values) => {
    const rest = values.slice(1);
    /** @type {(mark: string) => string} */
    const fillIn = (mark) => {
      if (mark === "%%" && values.length > 1) return "%";
      if (rest.length === 0) return mark;
      const value = rest.shift();
      return mark === "%c" ? "" : show(mark === "%i" ? parseInt(String(value)) : value);
    };
    const first = values.slice(0, 1).map((it) => (typeof it === "string" ? it.replace(/%[sdifoOjc%]/g, fillIn) : it));
    log([...first, ...rest].map(show).join(" "));
  };

  /** @type {Map<unknown, number>} */
  const counts = new Map();

  /** @type {Record<string, (...values: unknown[]) => void>} */
  const console = {
    assert: (holds, ...values) => holds || print("Assertion failed:", ...values),
    count: (label = "default") => print(`${label}:`, counts.set(label, (counts.get(label) ?? 0) + 1).get(label)),
  };
  for (const name of ["log", "info", "warn", "error", "debug", "trace", "table", "dir", "group", "groupCollapsed"]) {
    console[name] = print;
  }
  // The clock stands still while a script computes, so there is nothing to time.
  for (const name of ["time", "timeEnd", "timeLog", "groupEnd", "clear"]) console[name] = () => {};

  return { console, show };
}
