// Regular expressions, through every method that takes one.

/* global random, int, pick, hash, check */

const ALPHABETS = [
  [..."aab"],
  [..."abAB12 ,\n"],
  [..."aéÉÿµßks_\u00a0\r\n"],
  [..."aé東Σσς1 \u2028"],
  ["a", "b", "😀", "😁", "é"],
];
const CLASSES = String.raw`. . \w \W \d \D \s \S [ab] [^a] [a-z] [^\s,] [à-ÿ] [\s\S] \n \x61 \u00e9`.split(" ");
const UNICODE_CLASSES = String.raw`\p{L} \p{Ll} \p{Script=Greek} \u{1f600} [😀-😎]`.split(" ");
const SET_CLASSES = String.raw`[\p{L}--[a-z]] [\w&&[^b]] [\q{b|a}é]`.split(" ");
const QUANTIFIERS = ["*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,}"];
const DOLLARS = "$$ $& $` $' $ $0 $1 $2 $01 $10 $99 $00 $<g1> $<g2> $<none> $< - é 東".split(" ");

const textOf = (letters, length) => Array.from({ length }, () => pick(letters)).join("");

function flagsOf() {
  const chances = { d: 0.2, g: 0.55, i: 0.3, m: 0.3, s: 0.2, y: 0.2 };
  const flags = Object.keys(chances).filter((flag) => random() < chances[flag]);
  // Node 20 gets `i` with `v` wrong.
  return flags.join("") + pick(["", "", "", "u", "u", flags.includes("i") ? "u" : "v"]);
}

function sourceOf(letters, flags) {
  const unicode = flags.includes("u") || flags.includes("v");
  // V8 tries a negative lookaround between the halves of a surrogate pair too.
  const looks = unicode && letters.includes("😀") ? ["?=", "?<="] : ["?=", "?<=", "?!", "?<!"];
  let groups = 0;
  const atom = () => {
    if (flags.includes("v") && random() < 0.2) return pick(SET_CLASSES);
    if (unicode && random() < 0.15) return pick(UNICODE_CLASSES);
    return random() < 0.55 ? pick(letters) : pick(CLASSES);
  };
  const term = (depth) => {
    const roll = random();
    if (roll < 0.08) return pick(["^", "$", "\\b"]);
    if (roll < 0.16) return `(${pick(looks)}${atom()})`;
    if (roll < 0.2 && groups > 0 && depth === 0) return `(?:\\${int(1, groups)})`;
    if (roll < 0.5 && depth < 2) {
      const opening = random() < 0.2 ? "?:" : pick(["", `?<g${++groups}>`]);
      // An optional group takes at least a letter: the engines disagree about one that matches nothing.
      if (random() < 0.3) return `(${opening}${atom()}${term(2)})?`;
      return `(${opening}${choice(depth + 1)})`;
    }
    return atom() + (random() < 0.4 ? pick(QUANTIFIERS) : "");
  };
  const sequence = (depth) => Array.from({ length: pick([1, 1, 2, 2, 3]) - (depth > 1) }, () => term(depth)).join("");
  const choice = (depth) => (random() < 0.3 ? `${sequence(depth)}|${sequence(depth)}` : sequence(depth));
  return choice(0);
}

const USES = {
  exec: (pattern, text) => [1, 2, 3].map(() => [pattern.exec(text), pattern.lastIndex]),
  test: (pattern, text) => [1, 2, 3].map(() => [pattern.test(text), pattern.lastIndex]),
  match: (pattern, text) => text.match(pattern),
  matchAll: (pattern, text) => [...text.matchAll(pattern)].slice(0, 4),
  search: (pattern, text) => text.search(pattern),
  split: (pattern, text) => [text.split(pattern), text.split(pattern, 2)],
  replace: (pattern, text, template) => text.replace(pattern, template),
  replaceAll: (pattern, text, template) => text.replaceAll(pattern, template),
  replaceByFunction(pattern, text) {
    const calls = [];
    const replaced = text.replace(pattern, (...values) => `$&${calls.push(values)}`);
    // With `u` or `v`, Node 20 gives later calls "" for a group that took no part.
    return [replaced, calls.slice(0, pattern.unicode || pattern.unicodeSets ? 1 : 3)];
  },
};

for (let i = 0; i < 350; i++) {
  const letters = pick(ALPHABETS);
  const flags = flagsOf();
  const source = sourceOf(letters, flags);
  for (let j = 0; j < 5; j++) {
    const head = textOf(letters, int(0, 3));
    const text = pick([(whole) => whole, (whole) => `東${whole}`.slice(1)])(head + textOf(letters, int(0, 8)));
    // Never inside a surrogate pair, where V8 steps back and the standard doesn't.
    const from = pick([0, 0, 0, head.length, head.length, text.length, text.length + 1]);
    const use = pick(Object.keys(USES));
    const template = use === "replace" || use === "replaceAll" ? textOf(DOLLARS, int(0, 3)) : "";
    check([source, flags, from, use, text, template], () => {
      const pattern = new RegExp(source, flags);
      pattern.lastIndex = from;
      return [USES[use](pattern, text, template), pattern.lastIndex];
    });
  }
}

// Some letters of Latin-1 have their other case outside it.
const CASED = "aAéÉÿµßkKsSåÅ×÷";
for (const letter of [..."aÉÿŸµΜμßkSåÅ×"]) {
  for (const flags of ["gi", "giu"]) {
    for (const text of [CASED, `${CASED}ŸΜμ`]) {
      check([letter, flags, text], () => [letter, `[${letter}]`].map((it) => text.match(new RegExp(it, flags))));
    }
  }
}
for (const letter of [..."ſ\u212a\u212bẞ"]) check([letter, "folded"], () => CASED.match(new RegExp(letter, "giu")));

for (const pattern of [/(?:)/g, /(?:)/gu, /./g, /./gu, /\ud83d/g, /\ud83d/gu, /\ude00/g, /\ude00/gu, /[^a]/gu]) {
  for (const use of ["match", "split", "replace"]) {
    check([pattern, use, "with lone surrogates"], () => USES[use](pattern, "😀\ud83da\ude00\ude00", "[$&]"));
  }
}

const LONG_PATTERNS = [/\w+/g, /^.*$/gm, /(?<=a)(b)?/g, /\s*,\s*/g, /(.)\1/g, /\b/g, /[^a]/gy, /(?:(a)|(b))+/g];
for (const letters of ALPHABETS) {
  const text = textOf(letters, 500);
  for (const pattern of LONG_PATTERNS) {
    check([pattern, "long", hash(text)], () => [
      hash(String(text.match(pattern))),
      hash(text.replace(pattern, "<$1$&>")),
      hash(text.split(pattern).join("|")),
    ]);
  }
}

check("one pattern on texts of one length, in turns", () => {
  const pattern = /\d/g;
  return ["1a2a3", "a4a5a", "東6東78", "1a2a3", "90909"].map((text) => pattern.exec(text));
});
check("a function that uses the pattern", () => {
  const pattern = /\d/g;
  return "1a2".replace(pattern, (digit) => [pattern.lastIndex, `${digit}x9`.replace(pattern, "_"), pattern.test("5")]);
});
check("twelve groups", () => "abcdefghijkl".replace(new RegExp("(.)".repeat(12)), "$12 $13 $10 $09 $012"));
for (const odd of [undefined, null, 1, ".", "(", ["a"]]) {
  for (const use of ["match", "matchAll", "search"]) check([use, odd], () => USES[use](odd, "a.1null"));
  check(["exec on", odd], () => /.+/.exec(odd));
}
for (const limit of [0, -1, 1.9, "3", NaN, null, 2 ** 32 + 1])
  check(["limit", limit], () => "a,b,c".split(/(,)/, limit));

/** Each gives a pattern that a fast path must not take for a plain one. */
const UNUSUAL = {
  subclass: (flags) => new (class extends RegExp {})("(?<g1>a)", flags),
  "subclass with exec": (flags, log) =>
    new (class extends RegExp {
      exec(text) {
        log.push(this.lastIndex);
        return super.exec(text.toLowerCase());
      }
    })("a", flags),
  "own exec": (flags, log) =>
    Object.assign(new RegExp("a", flags), {
      exec: () => (log.push("exec") > 2 ? null : { 0: "b", 1: 7, length: 2, index: log.length, groups: { g1: "G" } }),
    }),
  "exec that gives a number": (flags) => Object.assign(new RegExp("a", flags), { exec: () => 1 }),
  "exec that is no function": (flags) => Object.assign(new RegExp("a", flags), { exec: 1 }),
  "other species": (flags) =>
    Object.assign(new RegExp("a", flags), { constructor: { [Symbol.species]: RegExp.bind(null, "b", "gy") } }),
  frozen: (flags) => Object.freeze(new RegExp("a", flags)),
  "lastIndex as text": (flags) => Object.assign(new RegExp("a", flags), { lastIndex: "2" }),
  "lastIndex below 0": (flags) => Object.assign(new RegExp("a", flags), { lastIndex: -3 }),
  "lastIndex as an object": (flags) => Object.assign(new RegExp("a", flags), { lastIndex: { valueOf: () => 1.5 } }),
};
for (const use of Object.keys(USES)) {
  for (const flags of ["", "g", "y"]) {
    for (const [name, make] of Object.entries(UNUSUAL)) {
      const log = [];
      check([name, flags, use], () => [USES[use](make(flags, log), "abAba", "[$1$<g1>]"), log]);
    }
  }
  check(["exec replaced on the prototype", use], () => {
    const { exec } = RegExp.prototype;
    let calls = 0;
    RegExp.prototype.exec = function (text) {
      calls++;
      return exec.call(this, text);
    };
    try {
      return [USES[use](/a/g, "aba", "-"), calls];
    } finally {
      RegExp.prototype.exec = exec;
    }
  });
}

for (const key of ["exec", "test", Symbol.match, Symbol.matchAll, Symbol.replace, Symbol.search, Symbol.split]) {
  const method = RegExp.prototype[key];
  check([key, "its properties"], () => [
    method.name,
    method.length,
    Object.getOwnPropertyDescriptor(RegExp.prototype, key),
  ]);
  check([key, "on a string"], () => method.call("a", "a"));
}
for (const source of [
  ...[
    "[\\W_]+",
    "[^\\W\\d_]+",
    "[\\s\\W]",
    "[\\W-]",
    "[s-\\W]",
    "[\\u0080-\\uffff]",
    "[^a-c\\xc0-\\u017f]",
    "[^-\\u2200]",
    "[a-z-é-\\u2200]",
    "[a-k-\\u2200]",
  ],
  ...["\\[\\W]", "\\ud83d\\ude00", "[\\ud83d\\ude00]", "\\ud83d[\\ude00-\\ude4f]", "\\\\ud83d"],
]) {
  for (const flags of ["g", "gi", "giu"]) {
    check(["respelled", source, flags], () => "Tasks_KS [.] é-É 😀 \\ud83d".replace(new RegExp(source, flags), "<$&>"));
  }
}
