// TextEncoder, TextDecoder, atob and btoa.

/* global random, int, pick, check, TextEncoder, TextDecoder, atob, btoa */

const LETTERS = [..."ab\0\u007féÿ\u07ff\u0800東\ufeff\uffff😀\u{10ffff}", "\ud83d", "\ude00"];
const STRAY_BYTES = [0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc2, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5, 0xff];

const textOf = (letters, most) => Array.from({ length: int(0, most) }, () => pick(letters)).join("");
const encode = (text) => new TextEncoder().encode(text);

for (let i = 0; i < 250; i++) {
  const text = textOf(LETTERS, 6);
  check(["encode", text], () => encode(text));
  const room = new Uint8Array(int(0, 10));
  check(["encodeInto", text, room.length], () => [new TextEncoder().encodeInto(text, room), room]);

  const bytes = [...encode(pick(["", "", "\ufeff"]) + text.replaceAll("\ufeff", ""))];
  while (random() < 0.4) bytes.splice(int(0, bytes.length), int(0, 1), pick(STRAY_BYTES));
  const options = { fatal: random() < 0.3, ignoreBOM: random() < 0.3 };
  check(["decode", bytes, options], () => new TextDecoder("utf-8", options).decode(new Uint8Array(bytes)));
  const size = int(1, 4);
  check(["stream", bytes, options, size], () => {
    const decoder = new TextDecoder("utf-8", options);
    const parts = [];
    for (let at = 0; at < bytes.length; at += size) {
      const chunk = new Uint8Array(bytes.slice(at, at + size));
      parts.push(decoder.decode(chunk, { stream: true }));
      // A reader uses its buffer again.
      chunk.fill(0);
    }
    return [parts, decoder.decode(), decoder.decode(encode("\ufeffnext"))];
  });

  const binary = textOf([..."ab\0\u0080éÿ>?~", ...(random() < 0.1 ? ["\u0100"] : [])], 8);
  check(["btoa", binary], () => [btoa(binary), atob(btoa(binary))]);
  const base64 = textOf([..."ABab01+/", ...(random() < 0.2 ? "-_é" : " \n")], 9);
  check(["atob", base64], () => atob(base64));
}

for (const text of ["YQ==", "YQ", "YQ=", "YWI=", "YWI==", "Y===", "====", "YQ==YQ==", " Y Q = = ", "YR==", "YQ\v"]) {
  check(["atob", text], () => atob(text));
}
for (const odd of [undefined, null, 1234, ["ab"], Symbol("text")]) {
  for (const convert of [encode, atob, btoa]) check([convert.name, odd], () => convert(odd));
}
check("atob of nothing", () => atob());
check("btoa of nothing", () => btoa());

const SAMPLES = {
  UTF8: [0xc3, 0xa9],
  " utf-8 ": [0x61],
  latin1: [0x63, 0xe9, 0xff],
  ascii: [0x61, 0xe9],
  "iso-8859-15": [0xa4],
  "windows-1251": [0xcf, 0xf0],
  "utf-16": [0xff, 0xfe, 0x61, 0, 0x3d, 0xd8, 0, 0xde],
  "utf-16be": [0xfe, 0xff, 0, 0x61, 0x67, 0x71],
  sjis: [0x93, 0x8c, 0x8b, 0x9e],
  "utf-32": [],
  "iso-2022-kr": [],
  "": [],
};
for (const [label, bytes] of Object.entries(SAMPLES)) {
  check([label], () => [new TextDecoder(label).encoding, new TextDecoder(label).decode(new Uint8Array(bytes))]);
  check([label, "a byte at a time"], () => {
    const decoder = new TextDecoder(label);
    return bytes.map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })).join("") + decoder.decode();
  });
}

const { buffer } = Uint8Array.of(0x61, 0x62, 0x63, 0x64);
for (const input of [buffer, new DataView(buffer, 1, 2), new Uint16Array(buffer, 2), undefined, "text", [0x61], 1]) {
  check(["decode", input], () => new TextDecoder().decode(input));
}
check("the mark of another encoding", () => new TextDecoder().decode(Uint8Array.of(0xff, 0xfe, 0x61, 0)));
check("a decoder", () => [new TextDecoder()].map((it) => [String(it), it.encoding, it.fatal, it.ignoreBOM]));
check("an encoder", () => [String(new TextEncoder()), new TextEncoder().encoding]);
check("encodeInto an array", () => new TextEncoder().encodeInto("a", []));
check("without new", () => TextDecoder());
