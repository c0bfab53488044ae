// JSON.parse and JSON.stringify.

/* global random, int, pick, hash, check */

const LETTERS = [...'ab "\\/\n\t\b\f\0\u001f\u007féÿ東\u2028😀', "\ud83d", "\ude00"];
const KEYS = ["a", "b", "id", "", "0", "2", "10", "-1", "01", "4294967295", "é", "東", 'q"', "length", "constructor"];
const NUMBERS = [0, -0, 1, -1, 0.1, 1e21, 1e-7, 2 ** 31, 2 ** 53, 5e-324, Number.MAX_VALUE, 123456789012345680000];
const NUMERALS = `0 -0 -0.0 1.0 1E3 1e+3 1e-3 2147483648 -2147483649 9007199254740993 0.30000000000000004 1e-400
  123456789012345678901234567890 2.2250738585072011e-308 1e400 -1e400`.split(/\s+/);
const ESCAPES = String.raw`a é 東 😀 \" \\ \/ \b \f \n \r \t \u0041 \u00E9 \u0000 \ud83d\ude00 \ud83d \ude00`.split(
  " ",
);
const INDENTS = [undefined, undefined, 2, 1, 0, -1, 11, 2.9, "\t", "", "東", "abcdefghijkl", new Number(3), true];
const UNUSUAL = [
  ...[undefined, NaN, -Infinity, Symbol("value"), () => 1, new Date(0), new Date(NaN), /a/, new Map([[1, 2]])],
  ...[new Number(1), new String("a"), new Boolean(false), new Uint8Array(2), new Array(2), Object.create({ a: 1 })],
  { toJSON: (key) => [typeof key, key] },
  { toJSON: () => undefined },
  { toJSON: 1 },
];

const several = (most, make) => Array.from({ length: int(0, most) }, make);

function generated(depth) {
  const roll = random();
  if (depth > 0 && roll < 0.3) return several(4, () => generated(depth - 1));
  if (depth > 0 && roll < 0.65) return Object.fromEntries(several(4, () => [pick(KEYS), generated(depth - 1)]));
  return pick([
    () => several(5, () => pick(LETTERS)).join(""),
    () => pick(NUMBERS),
    () => int(-1e9, 1e9) / pick([1, 100, 7, 1e15]),
    () => pick([true, false, null]),
    () => pick(UNUSUAL),
  ])();
}

function textOf(depth) {
  const spaced = (text) => pick(["", "", "", " ", "\r\n\t"]) + text + pick(["", "", "", " "]);
  const string = () => `"${several(4, () => pick(ESCAPES)).join("")}"`;
  const key = () => spaced(pick([string(), '"a"', '"b"', '"1"', '"0"', '"__proto__"']));
  const roll = random();
  if (depth > 0 && roll < 0.3) return spaced(`[${several(4, () => textOf(depth - 1)).join()}]`);
  if (depth > 0 && roll < 0.65) return spaced(`{${several(4, () => `${key()}:${textOf(depth - 1)}`).join()}}`);
  return spaced(pick([string(), pick(NUMERALS), String(int(-1e6, 1e6) / 100), pick(["true", "false", "null"])]));
}

const CHANGES = {
  nothing: (key, value) => value,
  "drop a": (key, value) => (key === "a" || key === "1" ? undefined : value),
  "double numbers": (key, value) => (typeof value === "number" ? value * 2 : value),
};

/** Runs a replacer or a reviver, and gives the order of its calls too. */
function watching(name, run) {
  const calls = [];
  const result = run(function (key, value) {
    calls.push(Array.isArray(this) ? [key] : key);
    return CHANGES[name](key, value);
  });
  return [result, calls];
}

for (let i = 0; i < 300; i++) {
  const [value, indent, change] = [generated(3), pick(INDENTS), pick(Object.keys(CHANGES))];
  check([value, indent], () => JSON.stringify(value, null, indent));
  if (i % 2) check(`stringify ${i}, ${change}`, () => watching(change, (replacer) => JSON.stringify(value, replacer)));
  else check(`stringify ${i}, some keys`, () => JSON.stringify(value, ["b", 0, "a", "b", new String("id"), null], 1));

  const text = textOf(3);
  check([text], () => JSON.parse(text));
  check(`parse ${i}, ${change}`, () => watching(change, (reviver) => JSON.parse(text, reviver)));
  for (let j = 0; j < 2; j++) {
    const at = int(0, text.length);
    const spoiled = text.slice(0, at) + pick(["", ...",:\"'\\[]{}0-.e\n\u00a0"]) + text.slice(at + int(0, 1));
    check([spoiled], () => JSON.parse(spoiled));
  }
}

const MALFORMED = String.raw`[1,] {"a":1,} {a:1} 'a' 01 1. .5 +1 - 1e 0x10 NaN Infinity undefined tru "\x41" "\u12"
  "\'" [1]] /**/1 (1) 1_000 1n`.split(/\s+/);
for (const text of [...MALFORMED, "", " ", "\ufeff1", '"\t"', "1 2", '"\ud83d"', '"\u2028"']) {
  check([text], () => JSON.parse(text));
}
for (const odd of [undefined, null, 1.5, true, [1], {}, 1n, Symbol("text")])
  check(["parse", odd], () => JSON.parse(odd));

const cycle = { list: [] };
cycle.list.push(cycle);
const shared = { a: 1 };
const SPECIAL = {
  cycle,
  shared: [shared, shared],
  bigint: { a: 1n },
  "boxed bigint": Object(1n),
  error: Object.assign(new Error("message"), { code: 1 }),
  "extra properties": Object.assign([1], { extra: 2 }),
  "hidden keys": Object.defineProperty({ [Symbol("key")]: 1 }, "hidden", { value: 2 }),
  proxies: [new Proxy([1], {}), new Proxy({ a: 1 }, { get: (_, key) => key })],
  "a getter that deletes": {
    get a() {
      return delete this.b;
    },
    b: 1,
  },
  "a getter that throws": {
    get a() {
      throw new RangeError();
    },
  },
  "toJSON that stringifies": [{ toJSON: () => JSON.stringify(shared, null, 1) }],
};
for (const [name, value] of Object.entries(SPECIAL)) check(name, () => JSON.stringify(value));

check("__proto__ is a plain key", () => Object.getPrototypeOf(JSON.parse('{"__proto__":[]}')) === Object.prototype);
check("a parsed property", () => Object.getOwnPropertyDescriptor(JSON.parse('{"a":1}'), "a"));
check("parsed rows are separate", () => {
  const rows = JSON.parse('[{"a":1,"b":2},{"a":3,"b":4},{"b":5,"a":6},{"a":7}]');
  delete rows[0].a;
  rows[1].c = 8;
  return rows;
});
check("a reviver that is no function", () => JSON.parse("[1]", {}));
check("nested 200 deep", () => hash(JSON.stringify(JSON.parse(`${'[{"a":'.repeat(100)}1${"}]".repeat(100)}`))));
check("many keys", () => {
  const wide = Object.fromEntries(Array.from({ length: 2000 }, (_, i) => [`k${int(0, 3000)}`, i]));
  return hash(JSON.stringify(JSON.parse(JSON.stringify(wide)), null, 2));
});
check("their properties", () => [JSON.parse, JSON.stringify].map(({ name, length }) => [name, length]));
check("the namespace", () => [String(JSON), Object.keys(JSON)]);
