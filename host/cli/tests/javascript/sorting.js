// `sort` and `toSorted` with a comparator.

/* global random, int, pick, hash, check */

for (let round = 0; round < 300; round++) {
  const items = Array.from({ length: pick([0, 1, 2, 7, 12, 40, 300]) }, (_, at) => ({ at, rank: int(0, 20) }));
  if (random() < 0.3) items.sort((a, b) => a.rank - b.rank);
  const compare = pick([(a, b) => a.rank - b.rank, (a, b) => String(b.rank - a.rank), () => 0, () => NaN]);
  const order = (list) => hash(Array.from(list, (item, at) => (at in list ? item?.at : "hole")).join());
  for (let gaps = int(0, 3); gaps > 0; gaps--) {
    if (random() < 0.5) items[int(0, items.length)] = undefined;
    else delete items[int(0, items.length)];
  }
  check(`toSorted ${round}`, () => [order(items.toSorted(compare)), order(items)]);
  check(`sort ${round}`, () => [items.sort(compare) === items, order(items)]);

  const numbers = Array.from({ length: int(0, 60) }, () => int(-50, 50));
  check(`typed ${round}`, () => [...Int16Array.from(numbers).toSorted((a, b) => b - a)]);
  // The order is anyone's guess, but no item may be lost.
  let turn = round;
  const fickle = () => ((turn = (turn * 31 + 7) % 1009) % 3) - 1;
  check(`fickle ${round}`, () => [...numbers].sort(fickle).sort());
  check(`throwing ${round}`, () => numbers.sort(() => null.rank));
}
check("array-like", () => Array.prototype.sort.call({ 0: 3, 1: 1, 3: 2, length: 4 }, (a, b) => a - b));
check("no function", () => [2, 1].sort(1));
