// How a server says no, and a small language for the shape of a request.

/** An error response that is no fault of the client's code. */
export class Refusal {
  constructor(status, body, headers) {
    Object.assign(this, { status, body, headers });
  }
}

/** A broken rule. It gets the provider's usual 400 unless it brings a refusal of its own. */
export class Violation extends Error {
  constructor(message, refusal) {
    super(message);
    this.refusal = refusal;
  }
}

export function need(holds, message) {
  if (!holds) throw new Violation(message);
}

export const repeated = (values) => values.find((value, i) => values.indexOf(value) !== i);
export const kindOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

/** Optional fields whose values go unchecked. */
export const loose = (names) =>
  Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, "any"]),
  );

/**
 * Shape checks in one provider's words. Without `words.unknown`, unknown fields pass.
 * A shape is a JSON type's name, "any", a pattern, [shape], a function of (value, path),
 * or an object of shapes, where "name!" is required. A null field counts as absent.
 */
export function shapes(words) {
  function fit(value, shape, path = "") {
    const at = (key) => (path ? `${path}.${key}` : key);
    const is = (kind) => need(kindOf(value) === kind, words.wrong(path, `a valid ${kind}`));
    if (shape === "any") return;
    if (typeof shape === "function") return shape(value, path);
    if (typeof shape === "string") return is(shape);
    if (shape instanceof RegExp) {
      return need(typeof value === "string" && shape.test(value), words.wrong(path, `a string matching ${shape}`));
    }
    if (Array.isArray(shape)) {
      is("array");
      return value.forEach((item, i) => fit(item, shape[0], at(i)));
    }
    is("object");
    for (const key of words.unknown ? Object.keys(value) : []) {
      need(Object.hasOwn(shape, key) || Object.hasOwn(shape, `${key}!`), words.unknown(at(key)));
    }
    for (const [field, inner] of Object.entries(shape)) {
      const key = field.replace(/!$/, "");
      if (value[key] != null) fit(value[key], inner, at(key));
      else need(key === field, words.missing(at(key)));
    }
  }
  return {
    fit,
    /** One of several shapes, chosen by a field. */
    tagged: (tag, cases, fallback) => (value, path) => {
      const name = value?.[tag] ?? fallback;
      need(Object.hasOwn(cases, name), words.wrong(`${path}.${tag}`, `one of ${Object.keys(cases).join(", ")}`));
      fit(value, { [tag]: "any", ...cases[name] }, path);
    },
    /** An object with exactly one of these fields. */
    union: (cases) => (value, path) => {
      fit(value, cases, path);
      const count = Object.values(value).filter((member) => member != null).length;
      need(count === 1, words.wrong(path, `an object with one of ${Object.keys(cases).join(", ")}`));
    },
    textOr: (shape) => (value, path) => typeof value === "string" || fit(value, shape, path),
    filled: (shape) => (value, path) => {
      fit(value, shape, path);
      need(value.length, words.wrong(path, "a value with minimum length 1"));
    },
    whole:
      (min, max = Infinity) =>
      (value, path) =>
        need(
          Number.isInteger(value) && value >= min && value <= max,
          words.wrong(path, `an integer from ${min} to ${max}`),
        ),
  };
}
