// Results on their way to and from the host: JSON, and files beside it.

/** @import { File, Output } from "calzone:plugin/calls" */

/**
 * A value with files beside it, for results that JSON would carry badly.
 * @template T
 */
export class WithFiles {
  /**
   * @param {T} value
   * @param {File[]} files
   */
  constructor(value, files) {
    this.value = value;
    this.files = files;
  }
}

/**
 * The host refuses half of a surrogate pair, which is what `slice` leaves when it cuts through an emoji.
 * @param {unknown} value
 */
export const toJson = (value) =>
  (JSON.stringify(value) ?? "null").replace(/\\(?:\\|ud[89a-f]..)/g, (escape) =>
    escape[1] === "u" ? "\ufffd" : escape,
  );

/**
 * @param {unknown} result
 * @returns {Output}
 */
export function toHost(result) {
  const { value, files } = result instanceof WithFiles ? result : new WithFiles(result, []);
  // The bindings trap on a value of the wrong type.
  for (const { name, mediaType, bytes } of files) {
    if (typeof name !== "string" || typeof mediaType !== "string" || !(bytes instanceof Uint8Array)) {
      throw new TypeError("A file is { name: string, mediaType: string, bytes: Uint8Array }.");
    }
  }
  return { json: toJson(value), files };
}

/**
 * @param {Output} output
 * @returns {WithFiles<any>}
 */
export function fromHost({ json, files }) {
  // Copied out of the bindings' realm, so that they pass `instanceof`.
  const own = Array.from(files, (file) => ({ ...file, bytes: new Uint8Array(file.bytes) }));
  return new WithFiles(JSON.parse(json), own);
}
