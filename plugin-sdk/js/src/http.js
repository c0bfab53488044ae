// An HTTP client for tools. The host decides which hosts it reaches, and adds their secrets.
// Every function is synchronous, and throws a `Failure`.
import { exchange } from "./exchange.js";
import { Failure } from "./failure.js";
import { bytesOf } from "./wasi.js";

/**
 * @import { Incoming, Outgoing } from "./exchange.js"
 *
 * @typedef {object} Options
 * @property {Record<string, unknown>} [query] A list repeats its key, and null or undefined leaves it out.
 * @property {Record<string, string>} [headers]
 * @property {unknown} [json]
 * @property {string | Uint8Array} [body]
 */

const MOST_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

/** A whole answer, of any status. `url` is where the redirects ended, and header names are in lower case. */
export class Response {
  #host;

  /**
   * @param {URL} url
   * @param {Incoming} incoming
   */
  constructor(url, { status, headers, bytes }) {
    this.#host = url.host;
    this.url = url.href;
    this.status = status;
    this.ok = status >= 200 && status < 300;
    this.headers = headers;
    this.bytes = bytes;
  }

  /** The body as UTF-8. */
  text() {
    return new TextDecoder().decode(this.bytes);
  }

  /** @returns {any} */
  json() {
    try {
      return JSON.parse(this.text());
    } catch {
      throw new Failure(`${this.#host} did not answer with JSON: ${this.text().slice(0, 200)}`);
    }
  }

  /** Fails unless the status is 2xx. */
  throwForStatus() {
    if (!this.ok) throw new Failure(`${this.#host} answered ${this.status}. ${this.text().slice(0, 200)}`.trim());
    return this;
  }
}

/** @type {(url: string | URL, options?: Options) => Response} */
export const get = (url, options) => request("GET", url, options);

/** @type {(url: string | URL, options?: Options) => Response} */
export const post = (url, options) => request("POST", url, options);

/**
 * Sends a request, follows its redirects and reads the whole answer.
 * @param {string} method
 * @param {string | URL} url
 * @param {Options} [options]
 */
export function request(method, url, options = {}) {
  let outgoing = outgoingOf(method, url, options);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const response = new Response(outgoing.url, exchange(outgoing));
    if (!REDIRECTS.includes(response.status) || !response.headers.location) return response;
    outgoing = redirected(outgoing, response);
  }
  throw new Failure(`${outgoing.url.host} redirected more than ${MOST_REDIRECTS} times.`, "limit");
}

/**
 * @param {string} method
 * @param {string | URL} address
 * @param {Options} options
 * @returns {Outgoing}
 */
function outgoingOf(method, address, { query = {}, headers: given = {}, json, body, ...rest }) {
  const [unknown] = Object.keys(rest);
  if (unknown) throw new TypeError(`There is no option ${unknown}. Use query, headers, json or body.`);
  const url = parse(address);
  for (const [name, value] of Object.entries(query)) {
    for (const each of [value].flat()) if (each != null) url.searchParams.append(name, String(each));
  }
  /** @type {Record<string, string>} */
  const headers = { "user-agent": "calzone-plugin" };
  if (json !== undefined) headers["content-type"] = "application/json";
  else if (typeof body === "string") headers["content-type"] = "text/plain; charset=utf-8";
  for (const [name, value] of Object.entries(given)) headers[name.toLowerCase()] = String(value);
  const content = json === undefined ? body : JSON.stringify(json);
  return { method: method.toUpperCase(), url, headers, body: content == null ? undefined : bytesOf(content) };
}

/**
 * @param {Outgoing} from
 * @param {Response} response
 * @returns {Outgoing}
 */
function redirected(from, { status, headers: { location } }) {
  const url = parse(location, from.url);
  const becomesGet = status === 303 ? from.method !== "HEAD" : status < 303 && from.method === "POST";
  /** @type {(name: string) => boolean} */
  const isDropped = (name) =>
    (becomesGet && name.startsWith("content-")) ||
    (url.origin !== from.url.origin && ["authorization", "cookie"].includes(name));
  const headers = Object.fromEntries(Object.entries(from.headers).filter(([name]) => !isDropped(name)));
  return becomesGet ? { method: "GET", url, headers } : { ...from, url, headers };
}

/**
 * @param {string | URL} address
 * @param {URL} [base]
 */
function parse(address, base) {
  try {
    const url = base ? new URL(String(address), base.href) : new URL(String(address));
    if (url.protocol === "http:" || url.protocol === "https:") return url;
  } catch {
    // The engine's message doesn't say which URL it was.
  }
  throw new Failure(`${address} is not an http or https URL.`, "invalid");
}
