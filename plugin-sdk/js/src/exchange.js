// One request and its response over wasi:http.
import { handle } from "wasi:http/outgoing-handler";
import { Fields, httpErrorCode, OutgoingBody, OutgoingRequest } from "wasi:http/types";
import { Failure } from "./failure.js";
import { bytesOf, payloadOf, readAll, using, writeAll } from "./wasi.js";

/**
 * @import { ErrorCode, IncomingResponse } from "wasi:http/types"
 * @typedef {{ method: string, url: URL, headers: Record<string, string>, body?: Uint8Array }} Outgoing
 * @typedef {{ status: number, headers: Record<string, string>, bytes: Uint8Array<ArrayBuffer> }} Incoming
 */

const METHODS = ["GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH"];

/**
 * @param {Outgoing} outgoing
 * @returns {Incoming}
 */
export function exchange(outgoing) {
  const request = requestOf(outgoing);
  const body = request.body();
  try {
    // The body follows `handle`, since nothing drains it before then.
    return using(handle(request, undefined), (pending) => {
      send(body, outgoing.body ?? new Uint8Array());
      using(pending.subscribe(), (arrival) => arrival.block());
      const outcome = pending.get().val;
      if (outcome.tag === "err") throw failureOf(outcome.val, outgoing.url);
      return using(outcome.val, receive);
    });
  } catch (error) {
    const payload = payloadOf(error);
    const code = payload.tag === "last-operation-failed" ? httpErrorCode(payload.val) : payload;
    throw failureOf(code ?? { tag: "HTTP-response-incomplete" }, outgoing.url);
  }
}

/** @param {Outgoing} outgoing */
function requestOf({ method, url, headers, body }) {
  const sized = body || ["POST", "PUT", "PATCH"].includes(method) ? { "content-length": `${body?.length ?? 0}` } : {};
  const fields = new Fields();
  for (const [name, value] of Object.entries({ ...headers, ...sized })) {
    try {
      fields.append(name, bytesOf(value));
    } catch {
      throw new Failure(`The header ${name} is malformed, or is one that only the host sets.`, "invalid");
    }
  }
  const request = new OutgoingRequest(fields);
  try {
    request.setMethod(METHODS.includes(method) ? { tag: method.toLowerCase() } : { tag: "other", val: method });
    request.setScheme({ tag: url.protocol === "https:" ? "HTTPS" : "HTTP" });
    request.setAuthority(url.host);
    request.setPathWithQuery(url.pathname + url.search);
  } catch {
    throw new Failure(`${method} ${url} is not a valid request.`, "invalid");
  }
  return request;
}

/**
 * @param {OutgoingBody} body
 * @param {Uint8Array} bytes
 */
function send(body, bytes) {
  try {
    using(body.write(), (stream) => writeAll(stream, bytes));
    OutgoingBody.finish(body, undefined);
  } catch {
    // If the other side stops reading, its response or the error in its place says why.
  }
}

/**
 * @param {IncomingResponse} response
 * @returns {Incoming}
 */
function receive(response) {
  /** @type {Map<string, string[]>} */
  const values = new Map();
  for (const [written, value] of using(response.headers(), (fields) => fields.entries())) {
    const name = written.toLowerCase();
    values.set(name, [...(values.get(name) ?? []), new TextDecoder().decode(value)]);
  }
  const headers = Object.fromEntries([...values].map(([name, each]) => [name, each.join(", ")]));
  const bytes = using(response.consume(), (body) => using(body.stream(), readAll));
  return { status: response.status(), headers, bytes };
}

/**
 * @param {ErrorCode} code
 * @param {URL} url
 */
function failureOf({ tag, val }, { host }) {
  if (tag === "HTTP-request-denied") {
    const advice = `Only tools make requests, and only to hosts granted with \`calzone plugin allow ID --host ${host}\`.`;
    return new Failure(`The request to ${host} was denied. ${advice}`, "denied");
  }
  const reason = tag.replaceAll("-", " ") + (typeof val === "string" ? ` (${val})` : "");
  return new Failure(`The request to ${host} failed: ${reason}.`, tag.endsWith("size") ? "limit" : "failed");
}
