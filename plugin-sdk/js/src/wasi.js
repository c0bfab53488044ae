// What files and HTTP share of WASI's ways: resources, streams and errors.

/** @import { InputStream, OutputStream } from "wasi:io/streams" */

// The most that blocking-write-and-flush takes.
const WRITE_BYTES = 4096;
const READ_BYTES = 1n << 16n;

/**
 * Uses a resource and drops it. The collector would come too late: handles are limited, a file is saved when it is
 * closed, and a resource that outlives the one it came from traps.
 * @template {object} R
 * @template T
 * @param {R} resource
 * @param {(resource: R) => T} use
 */
export function using(resource, use) {
  try {
    return use(resource);
  } finally {
    /** @type {any} */ (resource)[Symbol.dispose ?? Symbol.for("dispose")]();
  }
}

/**
 * The error case of the WASI result that was thrown. Any other error is thrown on.
 * @param {unknown} error
 * @returns {any}
 */
export function payloadOf(error) {
  // The bindings live in a realm of their own, so nothing that they make passes `instanceof`.
  if (typeof error === "object" && error && "payload" in error) return error.payload;
  throw error;
}

/** @type {(content: string | Uint8Array) => Uint8Array} */
export function bytesOf(content) {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (content instanceof Uint8Array) return content;
  throw new TypeError("The content must be a string or a Uint8Array.");
}

/** @param {InputStream} stream */
export function readAll(stream) {
  const chunks = [];
  try {
    for (;;) chunks.push(stream.blockingRead(READ_BYTES));
  } catch (error) {
    if (payloadOf(error).tag !== "closed") throw error;
  }
  const all = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let filled = 0;
  for (const chunk of chunks) {
    all.set(chunk, filled);
    filled += chunk.length;
  }
  return all;
}

/**
 * @param {OutputStream} stream
 * @param {Uint8Array} bytes
 */
export function writeAll(stream, bytes) {
  for (let at = 0; at < bytes.length; at += WRITE_BYTES) {
    stream.blockingWriteAndFlush(bytes.subarray(at, at + WRITE_BYTES));
  }
}
