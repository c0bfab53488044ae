// Appending to a string, which happens in place where nothing else can see it. The report is made of hashes, taken
// only after later appends have had their chance to spoil an earlier value.

/* global random, int, pick, hash, check */
/* eslint no-useless-assignment: off -- The value of an assignment is under test. */

const PIECES = ["", "a", "row,", "é", "ÿ\0", "東", "😀", "\ud83d", "\ude00", "x".repeat(300)];
const NARROW = PIECES.slice(0, 5);
const ODD = [1, -0, 1.5, null, undefined, true, 2n, [1, 2], {}];

const long = () => pick(["ab", "aé", "a東"]).repeat(pick([1, 120, 510, 512, 700, 1100]));

let topLevel;
var topLevelVar;

/** Each holds one string in a kind of place, and gives the value of the assignment. */
const PLACES = {
  variable: (text) => ({ add: (piece) => (text += piece), read: () => text }),
  "spelled out": (text) => ({ add: (piece) => (text = text + piece), read: () => text }),
  chain: (text) => ({ add: (piece) => (text = text + piece + 1 + 2), read: () => text }),
  template: (text) => ({ add: (piece) => (text = `${text}${piece}|`), read: () => text }),
  concat: (text) => ({ add: (piece) => (text = text.concat(piece, "|")), read: () => text }),
  front: (text) => ({ add: (piece) => (text = piece + text), read: () => text }),
  local(start) {
    const steps = (function* () {
      for (let text = start; ;) text += yield text;
    })();
    let last = steps.next().value;
    return { add: (piece) => (last = steps.next(piece).value), read: () => last };
  },
  property(text) {
    const holder = { inner: { text } };
    return { add: (piece) => (holder.inner.text += piece), read: () => holder.inner.text };
  },
  "property spelled out"(text) {
    const holder = { text };
    return { add: (piece) => (holder.text = holder.text + piece), read: () => holder.text };
  },
  element(text) {
    const list = ["", text];
    return { add: (piece) => (list[list.length - 1] += piece), read: () => list[1] };
  },
  private: (text) =>
    new (class {
      #text = text;
      add = (piece) => (this.#text += piece);
      read = () => this.#text;
    })(),
  "top-level let"(text) {
    topLevel = text;
    return { add: (piece) => (topLevel += piece), read: () => topLevel };
  },
  "top-level var"(text) {
    topLevelVar = text;
    return { add: (piece) => (topLevelVar += piece), read: () => topLevelVar };
  },
};

// Hashing every unit of every value would take too long. An append can only spoil the end of a text.
const sample = (text) => `${text.length} ${hash(text.slice(0, 4) + text.slice(-24))}`;

for (const [name, place] of Object.entries(PLACES)) {
  for (let round = 0; round < 6; round++) {
    const pieces = pick([NARROW, NARROW, PIECES, [...NARROW, ...ODD]]);
    const kept = [long()];
    let { add, read } = place(kept[0]);
    for (let step = 0; step < 24; step++) {
      if (random() < 0.15) ({ add, read } = place(pick(kept)));
      if (random() < 0.05) ({ add, read } = place(read().slice(int(0, 2), -1)));
      for (let unseen = int(0, 3); unseen > 0; unseen--) add(pick(pieces));
      kept.push(add(pick(pieces)));
    }
    kept.forEach((text, step) => check(`${name} ${round}.${step}`, () => sample(text)));
    check(`${name} ${round}, whole`, () => hash(read()));
  }
}

for (const unit of ["ab", "a東"]) {
  const grown = () => {
    let text = "";
    for (let i = 0; i < 40; i++) text += unit.repeat(15);
    return text;
  };
  const scene = (name, run) =>
    check(`${name}, from ${unit}`, () =>
      run(grown()).map((value) => (typeof value === "string" && value.length > 100 ? hash(value) : value)),
    );

  scene("branches", (text) =>
    ["x", "yy", "東", "", "x"].map((piece) => {
      let branch = text;
      branch += piece;
      branch += piece;
      return branch;
    }),
  );
  scene("itself", (text) => [(text += text), (text = text + "-" + text), (text += text.slice(-5))]);
  scene("a key", (text) => {
    const holders = [new Set([text]), { [text]: 1 }];
    text += "!";
    return [holders[0].has(text), holders[0].has(grown()), holders[1][text], holders[1][grown()]];
  });
  scene("a slice and a match", (text) => {
    const [tail, found, boxed] = [text.slice(-200), /.$/.exec(text), new String(text)];
    text += "!";
    return [tail, found.input, boxed.length, /.$/.exec(text)[0], text === `${grown()}!`];
  });
  scene("an iterator", (text) => {
    let count = 0;
    for (const letter of text) if (count++ < 5000) text += letter;
    return [count, text];
  });
  scene("backtracking", (text) => {
    const walk = (path, depth) => (depth ? ["l", "r"].flatMap((turn) => walk((path += turn), depth - 1)) : [path]);
    return walk(text, 3);
  });
  scene("a right side that assigns", (text) => {
    const reset = () => (text = "reset");
    const more = () => (text += "more");
    return [(text += reset()), (text = text + more()), (text += more() + more().length)];
  });
  scene("a right side that reads", (text) => [(text = text + "a" + text.length + "b" + text.slice(-2))]);
  scene("a right side that throws", (text) => {
    const errors = [];
    for (const piece of [Symbol("piece"), Object.create(null)]) {
      try {
        text = text + "lost" + piece;
      } catch (error) {
        errors.push(error.name);
      }
    }
    return [...errors, text, (text += "kept")];
  });
  scene("conversions", (text) => {
    const order = [];
    const both = (name) => ({
      valueOf: () => order.push(`${name}.valueOf`) && 1,
      toString: () => order.push(`${name}.toString`) && "text",
    });
    const made = (name) => order.push(name) && both(name);
    text += both("a");
    text = text + made("b") + made("c");
    text = `${text}${both("d")}`;
    text += { [Symbol.toPrimitive]: (hint) => hint };
    let left = both("left");
    left += made("right");
    return [text, left, order];
  });
  scene("a conversion that appends", (text) => [(text += { valueOf: () => (text += "inner").length }), text]);
  scene("accessors", (text) => {
    const order = [];
    const holder = {
      get text() {
        order.push("get");
        return text;
      },
      set text(value) {
        order.push(value.length);
      },
    };
    const noted = (name, value) => order.push(name) && value;
    noted("holder", holder)[noted("key", "text")] += noted("piece", "one");
    holder.text = holder.text + "three";
    return [text, (holder.text += "x"), order];
  });
  scene("an index with an effect", (text) => {
    const list = [text, text];
    let at = 0;
    list[at++] += "a";
    list[at++] += "b";
    return [...list, at];
  });
  scene("a holder that is replaced", (text) => {
    const first = { text };
    let holder = first;
    const replace = () => (holder = { text: "new" }).text;
    holder.text += replace();
    return [first.text, holder.text];
  });
  scene("inherited", (text) => {
    const parent = { text };
    const child = Object.create(parent);
    child.text += "child";
    parent.text += "parent";
    return [parent.text, child.text];
  });
  scene("frozen", (text) => {
    "use strict";
    const holder = Object.freeze({ text });
    try {
      holder.text += "lost";
    } catch (error) {
      return [error.name, holder.text];
    }
    return [];
  });
  scene("a constant", (text) => {
    const fixed = text;
    try {
      // eslint-disable-next-line no-const-assign
      fixed += "lost";
    } catch (error) {
      return [error.name, fixed];
    }
    return [];
  });
  scene("a comma and a condition", (text) => [
    (text += (text.length, "a")),
    (text += text ? "b" : "c"),
    (text += 1 + 2),
  ]);
  scene("a function's name", (text) => [(text += (() => {}).name), (text += class {}.name)]);
  scene("generators in turns", (text) => {
    function* append() {
      text += yield;
      text = text + (yield) + "!";
    }
    const both = [append(), append()];
    return ["", "", "a", "b", "c", "d"].map((piece, turn) => both[turn % 2].next(piece) && text);
  });
}

const VALUES = [0, 1, 0.5, 2 ** 31 - 1, "", "1", "z".repeat(1200), null, undefined, true, 1n, [], [2]];
for (let round = 0; round < 100; round++) {
  const [start, first, second] = [pick(VALUES), pick(VALUES), pick(VALUES)];
  const brief = (value) => (typeof value === "string" && value.length > 100 ? sample(value) : value);
  check([start, first, second].map(brief), () => {
    let [stepwise, chained, grouped] = [start, start, start];
    stepwise += first;
    stepwise += second;
    chained = chained + first + second;
    grouped += first + second;
    return [stepwise, chained, grouped].map(brief);
  });
}

// The report is made before any promise settles, so this sees only the time of the wait. The generators see the rest.
check("an await on the right", () => {
  let text = "ab".repeat(600);
  const holder = { text };
  (async () => (text += await "late"))();
  (async () => (holder.text += await "late"))();
  text += "early";
  return [hash(text), hash(holder.text)];
});
