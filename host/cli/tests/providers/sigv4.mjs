// AWS Signature Version 4, as its verifier. Source: botocore 1.45.8 (auth.py).
import { createHash, createHmac } from "node:crypto";

const HEADER = /^AWS4-HMAC-SHA256 Credential=([^/]+)\/(\S+?), ?SignedHeaders=(\S+?), ?Signature=([0-9a-f]{64})$/;

const hash = (bytes) => createHash("sha256").update(bytes).digest("hex");
const hmac = (key, text) => createHmac("sha256", key).update(text).digest();
const escape = (text) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`);

/** Who the request says signed it and for where, and whether `secret` did. Nothing if it has no signature. */
export function verify({ method, url, headers, raw }, secret) {
  const [, keyId, scope, signed, signature] = HEADER.exec(headers.authorization) ?? [];
  if (!keyId) return;
  const [day, region, service] = scope.split("/");
  const [names, time] = [signed.split(";"), headers["x-amz-date"]];
  const canonical = [
    method,
    // The path is escaped a second time, so the colon of a model's id is signed as %253A.
    url.pathname.split("/").map(escape).join("/"),
    [...url.searchParams]
      .map((pair) => pair.map(escape))
      .sort()
      .map((pair) => pair.join("="))
      .join("&"),
    names.map((name) => `${name}:${headers[name]?.trim().replace(/\s+/g, " ")}\n`).join(""),
    signed,
    hash(raw),
  ].join("\n");
  const key = [day, region, service, "aws4_request"].reduce(hmac, `AWS4${secret}`);
  const expected = hmac(key, ["AWS4-HMAC-SHA256", time, scope, hash(canonical)].join("\n")).toString("hex");
  return { keyId, region, service, valid: signature === expected && names.includes("host") && time?.startsWith(day) };
}
