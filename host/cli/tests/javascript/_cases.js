// Goes before each suite, in Node and in Calzone alike. The two reports must be the same, line for line.

/* global SEED */
/* exported random, int, pick, hash, check, report */

const { random, int, pick, hash, check, report } = (() => {
  let state = SEED >>> 0;
  const lines = [];

  /** A number in [0, 1), by Mulberry32. */
  const random = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };

  /** An integer between the two, both included. */
  const int = (from, to) => from + Math.floor(random() * (to - from + 1));

  const pick = (list) => list[int(0, list.length - 1)];

  /** Stands for a text that is too long to report: its length and its FNV-1a. */
  const hash = (text) => {
    let bits = 0x811c9dc5;
    for (let i = 0; i < text.length; i++) bits = Math.imul(bits ^ text.charCodeAt(i), 0x01000193);
    return `${text.length}#${(bits >>> 0).toString(16)}`;
  };

  // By code unit, since the regular expressions, `replace` and JSON are themselves under test.
  const ascii = (text, quoted) => {
    const parts = [];
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      if (unit < 0x20 || unit > 0x7e) parts.push(`\\u${unit.toString(16).padStart(4, "0")}`);
      else parts.push(quoted && (unit === 0x22 || unit === 0x5c) ? `\\${text[i]}` : text[i]);
    }
    return parts.join("");
  };

  const showObject = (object, inner) => {
    const tag = Object.prototype.toString.call(object).slice(8, -1);
    const listed = Array.isArray(object) || (ArrayBuffer.isView(object) && tag !== "DataView");
    const parts = [];
    let keys = Object.keys(object);
    if (listed) {
      let present = 0;
      for (let i = 0; i < object.length; i++) {
        if (i in object) present++;
        parts.push(i in object ? inner(object[i]) : "<hole>");
      }
      keys = keys.slice(present);
    } else if (tag === "Map") object.forEach((value, key) => parts.push(`${inner(key)} => ${inner(value)}`));
    else if (tag === "Set") object.forEach((value) => parts.push(inner(value)));
    else if (tag === "RegExp") parts.push(inner(object.source), inner(object.flags), inner(object.lastIndex));
    else if (tag === "Error") parts.push(inner(object.name), inner(object.message));
    else if (tag === "ArrayBuffer") parts.push(new Uint8Array(object).join(" "));
    else if (["Date", "Number", "String", "Boolean", "BigInt"].includes(tag)) parts.push(inner(object.valueOf()));
    for (const key of keys) parts.push(`${ascii(key)}: ${inner(object[key])}`);
    if (tag === "Array") return `[${parts.join(", ")}]`;
    const kind = Object.getPrototypeOf(object) === null ? "Bare" : tag === "Object" ? "" : tag;
    return `${kind}{${parts.join(", ")}}`;
  };

  const show = (value, path) => {
    if (typeof value === "string") return `"${ascii(value, true)}"`;
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function") return "<function>";
    if (typeof value === "symbol") return ascii(String(value));
    if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
    if (path.includes(value)) return `<cycle ${path.indexOf(value)}>`;
    const longer = [...path, value];
    return showObject(value, (part) => show(part, longer));
  };

  /**
   * Records what `run` gives, or the name of the error that it throws: engines word their messages differently.
   * A label that is not a string is shown as a value, so a list of the inputs makes a good one.
   */
  const check = (label, run) => {
    let outcome;
    try {
      outcome = show(run(), []);
    } catch (error) {
      outcome = `throws ${error instanceof Error ? ascii(error.name) : show(error, [])}`;
    }
    lines.push(`${typeof label === "string" ? ascii(label) : show(label, [])} -> ${outcome}`);
  };

  const report = () => lines.join("\n");

  return { random, int, pick, hash, check, report };
})();
