// What the interpreter rewrites: operands that the right side assigns, and literals that it compiles once.

/* global int, pick, check */

for (let round = 0; round < 50; round++) {
  const [first, second] = [int(-9, 9), int(-9, 9)];
  check(`assigned ${round}`, () => {
    let [a, b, c, d] = [first, first, first, first];
    return [a + (a = second), b !== (b = second), c * c--, d - ++d, a, b, c, d];
  });
  const text = Array.from({ length: int(0, 12) }, () => pick(["a", "b/", " ", "\n"])).join("");
  check(`literals ${round}`, () => [
    /a/g.test(text),
    /a/g.test(text),
    /b/y.exec(text),
    text.replace(/a/y, "-"),
    text.replace(/[a/]/g, (found) => found.replace(/[a/]/g, "<$&>")),
    [...text.matchAll(/b\//g)].length,
    text.split(new RegExp(/b\//.source)),
    text.split(new RegExp("\\\n")),
  ]);
}
for (const source of ["a\\/b", "a/b", "[/]", "[\\/]", "\\\\/", "\\[/", "\\\n", "\\\\n", ""]) {
  check(`source ${source}`, () => [new RegExp(source).source, String(new RegExp(source, "g"))]);
}
for (const list of [[1, 2, 3], [4, 5, 6, 7], [8]]) {
  const holder = { list, length: "short" };
  check(["length", list], () => {
    holder.list.length--;
    const shortened = [list[list.length], Object.keys(list)];
    [list.length] = [1];
    list.length += 2;
    return [shortened, list, (list.length = 0), list[0], (holder.length += "er")];
  });
}
for (const whole of [{ user: { id: 1 }, "a b": [2], n: 3 }, { "a b": [] }]) {
  check(["rest", whole], () => {
    const { user: { id } = {}, ...one } = whole;
    let first, other;
    ({
      "a b": [first],
      ...other
    } = whole);
    return [id, one, first, other, (({ "a b": [item], ...left }) => [item, left])(whole)];
  });
}
