// Checks that an attachment is base64, and that its bytes are what its type says.
import { need } from "./rules.mjs";

const MAGIC = {
  "image/png": /^\x89PNG\r\n/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
  "application/pdf": /^%PDF-/,
};

export const IMAGE = /^image\/(png|jpeg|gif|webp)$/;
export const typeOf = (bytes) => Object.keys(MAGIC).find((type) => MAGIC[type].test(bytes.toString("latin1", 0, 12)));

export function decode(text, path) {
  const valid = typeof text === "string" && text.length % 4 === 0 && !/[^A-Za-z0-9+/]/.test(text.replace(/==?$/, ""));
  need(valid && text, `${path}: invalid base64 data`);
  return Buffer.from(text, "base64");
}

/** Of the formats, only a PNG has its sides measured. */
export function checkMedia(type, text, path, { maxBytes = Infinity, maxSide = Infinity } = {}) {
  const bytes = decode(text, path);
  need(!MAGIC[type] || typeOf(bytes) === type, `${path}: the data does not match the provided media type ${type}`);
  need(bytes.length <= maxBytes, `${path}: exceeds the maximum: ${bytes.length} bytes > ${maxBytes} bytes`);
  if (type !== "image/png" || bytes.length < 24) return;
  const side = Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20));
  need(side <= maxSide, `${path}: image dimensions exceed max allowed size: ${maxSide} pixels`);
}

export function checkDataUrl(url, types, path, limits) {
  const [head, type] = /^data:([^;,]+);base64,/.exec(url) ?? [];
  need(head && types.test(type), `${path}: expected a base64 data URL with a type matching ${types}`);
  checkMedia(type, url.slice(head.length), path, limits);
}
