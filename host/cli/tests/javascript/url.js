// URL and URLSearchParams. Left out: `^` and `|` in a path, and drive letters, on which versions of Node differ.

/* global random, int, pick, check, URL, URLSearchParams */

const PARTS = "href origin protocol username password host hostname port pathname search hash".split(" ");
const SCHEMES = ["http", "https", "HTTPS", "ftp", "wss"];
const HOSTS = ["example.com", "WWW.Example.org", "münchen.example", "192.0.2.1", "[2001:db8:0:0::1]", "a b"];
const SEGMENTS = ["a", "b.html", "", ".", "..", "a b", "città", "%7E", "%zz", "😀", "a;b=c", "{x}"];
const WORDS = ["a", "a", "b", "", "a b", "a+b", "é", "東", "😀", "\uffff", "\ud83d", "&=", "?", "#", "%41", "~*'"];
const QUERY_PIECES = ["a", "b", "=", "=", "&", "&", "+", "%20", "%C3%A9", "%26", "?"];

const sometimes = (chance, text) => (random() < chance ? text : "");
const several = (most, list) => Array.from({ length: int(0, most) }, () => pick(list));
const query = () => several(8, QUERY_PIECES).join("");
const ending = () => sometimes(0.5, `?${query()}`) + sometimes(0.3, `#${pick(SEGMENTS)}`);
const partsOf = (url) => PARTS.map((part) => url[part]);

function absolute() {
  const user = sometimes(0.15, pick(["me@", "me:p w@", ":é@"]));
  const port = sometimes(0.3, pick([":80", ":443", ":8080", ":", ":65536"]));
  return `${pick(SCHEMES)}://${user}${pick(HOSTS)}${port}${["", ...several(3, SEGMENTS)].join("/")}${ending()}`;
}

const SETTINGS = {
  href: absolute,
  protocol: () => pick(["http", "https:", "ftp", "1"]),
  username: () => pick(WORDS),
  password: () => pick(WORDS),
  host: () => pick(["example.net", "example.net:81", "a b"]),
  hostname: () => pick(HOSTS),
  port: () => pick(["", 80, 443, "8080", "65536"]),
  pathname: () => pick(["", "/"]) + several(3, ["a", "a b", "é", "b?c", "d#e"]).join("/"),
  search: () => pick(["", "?"]) + query(),
  hash: () => pick(["", "#"]) + pick(SEGMENTS),
};

/** A method of URLSearchParams, and its arguments. */
function paramsCall() {
  const method = pick(["append", "append", "set", "delete", "get", "getAll", "has", "sort"]);
  const valued = method === "append" || method === "set" || random() < 0.3;
  return [method, pick(WORDS), ...(valued ? [pick([...WORDS, 1, null])] : [])];
}

for (let i = 0; i < 150; i++) {
  const address = sometimes(0.1, " ") + absolute() + sometimes(0.1, "\n");
  check([address], () => partsOf(new URL(address)));
  const relative = pick(["", "", "/", "../", "//example.net/"]) + several(2, ["a", "..", "é b"]).join("/") + ending();
  check([relative, address], () => [URL.canParse(relative, address), URL.parse(relative, address)?.href]);

  const url = URL.parse(address) ?? new URL("https://example.com/?a=1");
  const params = url.searchParams;
  for (let step = 0; step < 3; step++) {
    const part = pick(Object.keys(SETTINGS));
    const value = SETTINGS[part]();
    // Whether a query is written anew when nothing in it changed depends on the version of Node.
    const added = random() < 0.5 ? [pick(WORDS), pick(WORDS)] : undefined;
    check([url.href, added, part, value], () => {
      if (added) params[part < "p" ? "set" : "append"](...added);
      url[part] = value;
      return [url.href, url[part], [...params], params === url.searchParams];
    });
  }

  const init = pick([query(), `?${query()}`, several(4, WORDS).map((name) => [name, pick(WORDS)])]);
  const alone = new URLSearchParams(init);
  check([init], () => [[...alone], String(alone)]);
  for (let step = 0; step < 4; step++) {
    const [method, ...values] = paramsCall();
    check([String(alone), method, values], () => [alone[method](...values), String(alone), alone.size]);
  }
}

const OTHERS = `mailto:me@example.com?subject=a data:text/plain,a%20b file:///notes/a.md s3://bucket/key urn:isbn:1
  postgres://me:word@example.com:5432/db http:example.com example.com /path //example.com http:// https://a:b`;
for (const address of [...OTHERS.split(/\s+/), "", undefined, null, Symbol("address")]) {
  check([address], () => partsOf(new URL(address)));
}
const INITS = [undefined, 1, { a: 1, b: [2, 3], c: undefined }, new Map([["a", 1]]), [["a"]], ["ab"], [[1, 2, 3]]];
for (const init of [...INITS, "a=%zz&b=%ff&c=%", "é=東"]) check(["from", init], () => [...new URLSearchParams(init)]);

const scene = (name, run) => check(name, () => run(new URL("https://example.com/a?b=1&a=2&b=3#top")));
scene("as text", (url) => [`${url}`, JSON.stringify({ url }), Object.keys(url), url[Symbol.toStringTag]]);
scene("as a base", (url) => [new URL("c", url).href, new URL(url).href]);
scene("a bad base", (url) => new URL(url, "nowhere"));
scene("sorted", (url) => [url.searchParams.sort(), url.search]);
scene("emptied", (url) => [url.searchParams.delete("a"), url.searchParams.delete("b"), url.href]);
scene("a copy of its params", (url) => [new URLSearchParams(url.searchParams).append("c", 4), url.href]);
scene("its params as the search", (url) => [(url.search = new URLSearchParams({ c: "d e" })).size, url.href]);
scene("lists", ({ searchParams }) => [[...searchParams.keys()], [...searchParams.values()]]);
scene("an entry is a copy", ({ searchParams }) => [[...searchParams][0].fill("x"), Object.fromEntries(searchParams)]);
scene("a delete within forEach", ({ searchParams }) => {
  const seen = [];
  searchParams.forEach((value, name, all) => seen.push([name, value]) && all.delete(name));
  return [seen, String(searchParams)];
});
for (const method of ["append", "set", "get", "has", "delete", "forEach"]) {
  scene(`${method} of nothing`, (url) => url.searchParams[method]());
}
check("a subclass", () => new (class extends URL {})("https://example.com").pathname);
check("without new", () => URL("https://example.com"));
