// Maps, Sets, dictionaries and queues under random change, with iterators that are open meanwhile.

/* global random, int, pick, hash, check */

const OBJECTS = [{ id: 1 }, { id: 1 }, [], Symbol("key")];
const ODD_KEYS = [0, -0, NaN, "0", "", null, undefined, true, 1n, 2n ** 70n, 0.5 + 0.5, 1.5, 2 ** 31, "é", ...OBJECTS];

const keyBelow = (range) => (random() < 0.15 ? pick(ODD_KEYS) : pick([(n) => n, (n) => `k${n}`])(int(0, range)));
const digest = (items) => hash(Array.from(items, (item) => [item].flat().map(String).join(":")).join());
const put = (collection, key, value) => (collection instanceof Map ? collection.set(key, value) : collection.add(key));

for (const Kind of [Map, Set]) {
  for (const [range, burst] of [
    [3, 1],
    [10, 3],
    [60, 20],
    [2000, 150],
  ]) {
    const collection = new Kind();
    const iterators = [];
    let serial = 0;
    const times = (step) => Array.from({ length: int(1, burst) }, step);
    const fill = () => times(() => put(collection, keyBelow(range), serial++) === collection).length;
    const steps = {
      fill,
      "fill more": () => fill() + fill() + fill(),
      delete: () => times(() => collection.delete(keyBelow(range))).filter(Boolean).length,
      "delete the oldest": () => digest(times(() => collection.delete(collection.keys().next().value))),
      refresh: () =>
        times(() => keyBelow(range)).filter((key) => collection.delete(key) && put(collection, key, serial++)).length,
      look: () => digest(times(() => keyBelow(range)).map((key) => [collection.has(key), collection.get?.(key)])),
      open: () => (iterators[int(0, 2)] = collection[pick(["keys", "values", "entries", Symbol.iterator])]()).next(),
      advance: () => iterators.map((iterator) => times(() => iterator.next()).at(-1)),
      "clear, or not": () => random() < 0.15 && collection.clear(),
      "change in forEach"() {
        const seen = [];
        let changes = burst;
        collection.forEach((value, key, whole) => {
          seen.push(key);
          if (changes-- <= 0) return;
          if (random() < 0.5) whole.delete(pick([key, keyBelow(range)]));
          if (random() < 0.4) put(whole, pick([key, keyBelow(range)]), value);
          if (random() < 0.1 / burst ** 2) whole.clear();
        });
        return [seen.length, digest(seen.slice(0, 2 * burst))];
      },
    };
    for (let i = 0; i < range * 2; i++) put(collection, keyBelow(range), serial++);
    for (let step = 0; step < (range > 100 ? 50 : 200); step++) {
      const name = pick(Object.keys(steps));
      check(`${Kind.name} ${range}.${step} ${name}`, () => [steps[name](), range > 3 ? collection.size : collection]);
    }
    check(`${Kind.name} ${range} at the end`, () => [digest(collection), iterators.map(digest)]);
  }

  const filled = (keys, collection = new Kind()) => keys.reduce((all, key) => put(all, key, key), collection);
  const scene = (name, run) => check(`${Kind.name}: ${name}`, () => run(filled([1, 2, 3, 4])));
  scene("odd keys", () => filled(ODD_KEYS));
  scene("a key however it is stored", () => filled(["ab", "東ab".slice(1), ["a", "b"].join(""), 2, Math.sqrt(4)]));
  scene("a copy after a delete", (all) => [all.delete(2), new Kind(all), [...all], Array.from(all.keys())]);
  scene("an ended iterator stays ended", (all) => {
    const keys = all.keys();
    return [[...keys], put(all, 5, 5).size, keys.next()];
  });
  scene("an iterator outlives a clear", (all) => {
    const keys = all.keys();
    return [keys.next(), all.clear(), put(all, 9, 9).size, [...keys]];
  });
  scene("a loop that is left", (all) => {
    for (const key of all.keys()) if (all.delete(key) && key === 2) break;
    return [all.size, put(all, 1, 1)];
  });
  scene("loops within loops", (all) => {
    const pairs = [];
    for (const outer of all.keys()) for (const inner of all.keys()) pairs.push([outer, inner, all.delete(outer + 1)]);
    return pairs;
  });
  scene("forEach with a this", (all) => {
    const seen = [];
    all.forEach(function (...values) {
      this.push(values);
    }, seen);
    return seen;
  });
  scene("forEach that throws", (all) => all.forEach(() => BigInt(0.5)));
  scene("forEach without a function", (all) => all.forEach());
  scene("a subclass", (all) => {
    const adder = Kind === Map ? "set" : "add";
    const added = [];
    class Watched extends Kind {
      [adder](key, value) {
        added.push(key);
        return super[adder](key, value);
      }
    }
    const watched = new Watched(all);
    return [watched.delete(1), watched, watched instanceof Kind, watched.constructor.name, added];
  });
  scene("its looks", (all) => [String(all), String(all.keys()), JSON.stringify(all), Reflect.ownKeys(all), Kind.name]);
  scene("its iterator", (all) => [all[Symbol.iterator] === all.entries, all.keys === all.values]);
  scene("without new", () => Kind());
  for (const source of [undefined, null, 1, "aab", [1], [[1], [1, 2, 3]], {}]) {
    check([Kind.name, "from", source], () => new Kind(source));
  }
  for (const method of ["has", "delete", "clear", "forEach", "values", "entries"]) {
    scene(`${method}'s properties`, (all) => [all[method].name, all[method].length]);
    scene(`${method} on the other kind`, (all) => all[method].call(Kind === Map ? new Set() : new Map(), () => {}));
  }
}

for (const range of [4, 40, 1500]) {
  const dictionary = {};
  const key = () => pick(["k", "k", "東", "", "-"]) + int(0, range);
  for (let i = 0; i < range; i++) dictionary[key()] = i;
  for (let step = 0; step < (range > 100 ? 8 : 80); step++) {
    check(`dictionary ${range}.${step}`, () => {
      for (let i = int(0, range / 2); i > 0; i--) dictionary[key()] = step;
      for (let i = int(0, range / 2); i > 0; i--) delete dictionary[key()];
      const seen = [];
      for (const name in dictionary) if (seen.push(name) < 5) delete dictionary[key()];
      return [hash(seen.join()), key() in dictionary, range > 4 ? hash(JSON.stringify(dictionary)) : { ...dictionary }];
    });
  }
}

const ITEMS = { integers: () => int(0, 99), fractions: () => int(0, 99) / 4, anything: () => pick(ODD_KEYS) };
for (const [kind, item] of Object.entries(ITEMS)) {
  for (const length of [3, 1500]) {
    const list = Array.from({ length }, item);
    const some = () => Array.from({ length: int(0, 3) }, item);
    const steps = {
      shift: () => list.shift(),
      "shift many": () => digest(Array.from({ length: int(1, length / 3) }, () => list.shift())),
      unshift: () => list.unshift(...some()),
      push: () => list.push(...some()),
      pop: () => list.pop(),
      splice: () => list.splice(int(-4, 4), int(0, 3), ...some()),
      shorten: () => (list.length = Math.max(0, list.length - 1)),
      "leave a hole, or not": () => random() < 0.2 && delete list[int(0, 3)],
    };
    for (let step = 0; step < 60; step++) {
      const name = pick(Object.keys(steps));
      check(`${kind} ${length}.${step} ${name}`, () => [steps[name](), list.length, list.slice(0, 5)]);
    }
    check(`${kind} ${length} at the end`, () => digest(list));
  }
}
for (const method of ["shift", "unshift", "splice"]) {
  const receivers = [[], Object.freeze([1, 2]), { 0: "a", 2: "c", length: 3 }, {}, Object.assign([1, 2], { extra: 3 })];
  for (const receiver of receivers) check(`${method} on something odd`, () => [[][method].call(receiver, 0), receiver]);
}
