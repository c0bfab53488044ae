/* exported clone */

/** Defines `structuredClone`. It ignores `transfer`, so a buffer is always copied. */
function clone() {
  const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
  const BOXES = [Boolean, Number, String, BigInt];
  const UNCLONABLE = ["Symbol", "Promise", "WeakMap", "WeakSet", "WeakRef", "Generator", "AsyncGenerator"];
  const TYPED_ARRAY = Object.getPrototypeOf(Uint8Array.prototype);

  /** @type {(what: string) => Error} */
  const refusal = (what) => Object.assign(new Error(`${what} could not be cloned`), { name: "DataCloneError" });

  /** @type {(object: object, key: string, value: unknown, enumerable: boolean) => void} */
  const define = (object, key, value, enumerable) => {
    Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
  };

  /**
   * A new object of the same built-in kind, still without anything that could lead back to the original.
   * @type {(original: object, copies: Map<object, object>) => object}
   */
  const shellOf = (original, copies) => {
    if (Array.isArray(original)) return [];
    if (Object.getPrototypeOf(original) === Object.prototype) return {};
    if (original instanceof Map) return new Map();
    if (original instanceof Set) return new Set();
    if (original instanceof Date) return new Date(original);
    if (original instanceof RegExp) return new RegExp(original);
    if (original instanceof Error) return new (ERRORS.find(({ name }) => name === original.name) ?? Error)();
    if (original instanceof ArrayBuffer) return new Uint8Array(original).slice().buffer;
    if (ArrayBuffer.isView(original)) {
      const buffer = copyOf(original.buffer, copies);
      if (original instanceof DataView) return new DataView(buffer, original.byteOffset, original.byteLength);
      // A subclass's instance becomes one of the built-in class.
      let prototype = Object.getPrototypeOf(original);
      while (Object.getPrototypeOf(prototype) !== TYPED_ARRAY) prototype = Object.getPrototypeOf(prototype);
      return new prototype.constructor(buffer, original.byteOffset, original.byteLength / prototype.BYTES_PER_ELEMENT);
    }
    if (BOXES.some((Box) => original instanceof Box)) return Object(original.valueOf());
    const tag = Reflect.get(original, Symbol.toStringTag);
    if (UNCLONABLE.includes(tag) || /^(Array|Map|Set|String) Iterator$/.test(tag)) throw refusal(`[object ${tag}]`);
    return {};
  };

  /** @type {(original: any, copies: Map<object, object>) => any} */
  const copyOf = (original, copies) => {
    if (typeof original === "function") throw refusal(`The function ${original.name}`.trim());
    if (typeof original === "symbol") throw refusal(String(original));
    if (typeof original !== "object" || original === null) return original;
    const known = copies.get(original);
    if (known) return known;

    /** @type {any} */
    const copy = shellOf(original, copies);
    copies.set(original, copy);
    if (Array.isArray(copy) || Object.getPrototypeOf(copy) === Object.prototype) {
      for (const key of Object.keys(original)) {
        // A getter may have deleted it.
        if (!Object.hasOwn(original, key)) continue;
        const value = copyOf(original[key], copies);
        if (key === "__proto__") define(copy, key, value, true);
        else copy[key] = value;
      }
      if (Array.isArray(copy)) copy.length = original.length;
    } else if (copy instanceof Map) {
      for (const [key, value] of [...original]) copy.set(copyOf(key, copies), copyOf(value, copies));
    } else if (copy instanceof Set) {
      for (const value of [...original]) copy.add(copyOf(value, copies));
    } else if (copy instanceof Error) {
      if (Object.hasOwn(original, "message")) define(copy, "message", String(original.message), false);
      if (typeof original.stack === "string") define(copy, "stack", original.stack, false);
      if (Object.hasOwn(original, "cause")) define(copy, "cause", copyOf(original.cause, copies), false);
    }
    return copy;
  };

  /** @param {unknown} value */
  function structuredClone(value) {
    if (arguments.length === 0) throw new TypeError("structuredClone needs a value");
    return copyOf(value, new Map());
  }

  return { structuredClone };
}
