/* exported encoding */

/**
 * Defines `TextEncoder`, `TextDecoder`, `atob` and `btoa`.
 * @param {Host} host
 */
function encoding(host) {
  const NOTHING = new Uint8Array(0);

  /** @type {(byte: number) => boolean} */
  const continues = (byte) => (byte & 0xc0) === 0x80;

  /**
   * How many bytes at the end are a character of UTF-8 that more bytes could finish.
   * @type {(bytes: Uint8Array) => number}
   */
  const unfinished = (bytes) => {
    let count = 1;
    while (count < 3 && count < bytes.length && continues(bytes[bytes.length - count])) count++;
    const [lead = 0, second] = bytes.subarray(-count);
    if (lead < 0xc2 || lead > 0xf4) return 0;
    // These would be overlong, a surrogate, or past the last code point.
    const least = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
    const most = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
    if (count > 1 && (second < least || second > most)) return 0;
    return count < (lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4) ? count : 0;
  };

  /** @type {(input: unknown) => Uint8Array} */
  const bytesOf = (input) => {
    if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
    if (input instanceof ArrayBuffer) return new Uint8Array(input);
    throw new TypeError("decode needs an ArrayBuffer or a view of one, such as a Uint8Array");
  };

  /** @type {(parts: Uint8Array[]) => Uint8Array} */
  const joined = (parts) => {
    if (parts.length === 1) return parts[0];
    const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
    let at = 0;
    for (const part of parts) {
      whole.set(part, at);
      at += part.length;
    }
    return whole;
  };

  class TextEncoder {
    get encoding() {
      return "utf-8";
    }

    encode(text = "") {
      return host.encodeUtf8(`${text}`);
    }

    /**
     * @param {string} text
     * @param {Uint8Array} target
     */
    encodeInto(text, target) {
      if (!(target instanceof Uint8Array)) throw new TypeError("encodeInto needs a Uint8Array to write to");
      // A code unit takes at least a byte, so no more of the text can fit.
      const bytes = host.encodeUtf8(`${text}`.slice(0, target.length));
      let written = Math.min(bytes.length, target.length);
      while (written < bytes.length && continues(bytes[written])) written--;
      const fitting = bytes.subarray(0, written);
      target.set(fitting);
      return { read: host.decode("utf-8", fitting, false, true)?.length, written };
    }
  }

  class TextDecoder {
    #encoding;
    #fatal;
    #ignoreBOM;
    /** @type {Uint8Array[]} */
    #held = [];
    /** Whether a stream is past the place of its byte order mark. */
    #begun = false;

    /** @param {{ fatal?: boolean, ignoreBOM?: boolean } | null} options */
    constructor(label = "utf-8", options = null) {
      const name = host.encodingName(`${label}`);
      if (!name) throw new RangeError(`The encoding "${label}" is not supported`);
      this.#encoding = name;
      this.#fatal = Boolean(options?.fatal);
      this.#ignoreBOM = Boolean(options?.ignoreBOM);
    }

    get encoding() {
      return this.#encoding;
    }

    get fatal() {
      return this.#fatal;
    }

    get ignoreBOM() {
      return this.#ignoreBOM;
    }

    /**
     * @param {unknown} input
     * @param {{ stream?: boolean } | null} options
     */
    decode(input = NOTHING, options = null) {
      const stream = Boolean(options?.stream);
      // The host keeps no state between calls, so a stream in another encoding is decoded at its end.
      if (stream && this.#encoding !== "utf-8") {
        this.#held.push(bytesOf(input).slice());
        return "";
      }
      const bytes = joined([...this.#held, bytesOf(input)]);
      const end = bytes.length - (stream ? unfinished(bytes) : 0);
      const text = host.decode(this.#encoding, bytes.subarray(0, end), this.#fatal, this.#ignoreBOM || this.#begun);
      const goesOn = stream && text !== undefined;
      this.#held = goesOn && end < bytes.length ? [bytes.slice(end)] : [];
      this.#begun = goesOn && (this.#begun || end > 0);
      if (text === undefined) throw new TypeError(`The data is not valid ${this.#encoding}`);
      return text;
    }
  }

  for (const { name, prototype } of [TextEncoder, TextDecoder]) {
    Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  }

  /** @type {(message: string) => never} */
  const refuse = (message) => {
    throw Object.assign(new Error(message), { name: "InvalidCharacterError" });
  };

  /** @param {string} text */
  function atob(text) {
    if (arguments.length === 0) throw new TypeError("atob needs a string");
    return host.fromBase64(`${text}`) ?? refuse("The string is not valid Base64");
  }

  /** @param {string} text */
  function btoa(text) {
    if (arguments.length === 0) throw new TypeError("btoa needs a string");
    return host.toBase64(`${text}`) ?? refuse("btoa takes only Latin-1. Encode other text with TextEncoder first.");
  }

  return { TextEncoder, TextDecoder, atob, btoa };
}
