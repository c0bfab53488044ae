// structuredClone.

/* global random, int, pick, check, structuredClone */

const KEYS = ["a", "b", "0", "7", "", "é", "constructor", "__proto__"];
const LEAVES = [
  () => pick([undefined, null, true, 0, -0, NaN, 1.5, 2n ** 70n, "", "text", "東\ud83d"]),
  () => int(-99, 99),
  () => Object(pick([1, -0, "ab", false, 3n])),
  () => new Date(pick([0, int(0, 2e12), NaN])),
  () => Object.assign(new RegExp(pick(["a/b", "", "\\d+"]), pick(["", "gi", "suy"])), { lastIndex: 2 }),
  () => new (pick([Error, TypeError, RangeError, SyntaxError, EvalError, URIError, ReferenceError]))(pick(["", "why"])),
  () => new (pick([Uint8Array, Int16Array, Float64Array, Uint8ClampedArray]))([int(-300, 300), 1.5]),
  () => new Uint8Array([int(0, 255)]).buffer,
];

/** A value in which an object may come again, or within itself. */
function generated(depth, objects) {
  if (objects.length > 0 && random() < 0.1) return pick(objects);
  if (depth === 0 || random() < 0.2) return random() < 0.01 ? pick([() => {}, Symbol("leaf")]) : pick(LEAVES)();
  const holder = pick([{}, {}, Object.create(null), [], [], new Map(), new Set()]);
  objects.push(holder);
  for (let i = int(0, 3); i > 0; i--) {
    const value = generated(depth - 1, objects);
    if (holder instanceof Map) holder.set(generated(0, objects), value);
    else if (holder instanceof Set) holder.add(value);
    else if (Array.isArray(holder) && random() < 0.8) holder[holder.length + pick([0, 0, 0, 1])] = value;
    else Object.defineProperty(holder, pick(KEYS), { value, enumerable: true, configurable: true, writable: true });
  }
  return holder;
}

/** Every object in a value, once. */
function objectsIn(value, found = new Set()) {
  if (typeof value !== "object" || value === null || found.has(value)) return found;
  found.add(value);
  const inner = value instanceof Map || value instanceof Set ? [...value.entries()].flat() : Object.values(value);
  for (const part of inner) objectsIn(part, found);
  return found;
}

for (let i = 0; i < 600; i++) {
  const original = generated(3, []);
  check(`value ${i}`, () => {
    const copy = structuredClone(original);
    const [old, made] = [objectsIn(original), objectsIn(copy)];
    return [copy, made.size, [...made].some((object) => old.has(object))];
  });
}

class Point {
  x = 1;
  get y() {
    return 2;
  }
}
const SPECIAL = {
  instance: new Point(),
  "array subclass": class extends Array {}.of(1),
  "Map subclass": new (class extends Map {})([[1, 2]]),
  "typed array subclass": new (class extends Uint16Array {})(2),
  "error subclass": Object.assign(new (class extends TypeError {})("why"), { code: 1 }),
  "error of another name": Object.assign(new TypeError("why"), { name: "Other" }),
  "several errors": new AggregateError([1], "why"),
  "holes at the end": new Array(3),
  "extra properties": Object.assign(new Map(), { extra: 1 }),
  "hidden keys": Object.defineProperty({ [Symbol("key")]: 1 }, "hidden", { value: 2 }),
  "a getter that deletes": {
    get a() {
      return delete this.b;
    },
    b: 1,
  },
  method: { run() {} },
  promise: Promise.resolve(),
  WeakMap: new WeakMap(),
  WeakSet: new WeakSet(),
  "boxed symbol": Object(Symbol("boxed")),
  generator: (function* () {})(),
  iterator: new Map().keys(),
};
for (const [name, original] of Object.entries(SPECIAL)) {
  check(name, () => [structuredClone(original)].flatMap((copy) => [copy, copy.constructor.name]));
}

check("a cause", () => structuredClone(new Error("outer", { cause: { code: [1] } })).cause);
check("frozen", () => Object.isFrozen(structuredClone(Object.freeze({ a: 1 }))));
check("views of one buffer", () => {
  const { buffer } = new Uint8Array([1, 2, 3, 4, 5, 6]);
  const [words, view] = structuredClone([new Uint16Array(buffer, 2, 1), new DataView(buffer, 1, 3)]);
  return [words, words.buffer === view.buffer, words.buffer === buffer, view.byteLength, view.getUint8(0)];
});
check("as a callback", () => [{ a: 1 }].map((row) => structuredClone(row, {})));
check("without a value", () => structuredClone());
