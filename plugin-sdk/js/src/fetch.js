import { request } from "./http.js";

const STATUSES_WITHOUT_BODY = [204, 205, 304];

/**
 * The standard `fetch` over the SDK's client. The engine's own follows no redirect, and reports a denied host as a
 * network error.
 * @param {string | URL | Request} resource
 * @param {RequestInit} [options]
 */
export async function fetch(resource, options) {
  const wanted = new Request(resource, options);
  const body = wanted.body ? new Uint8Array(await wanted.arrayBuffer()) : undefined;
  const answer = request(wanted.method, wanted.url, { headers: Object.fromEntries(wanted.headers), body });
  const { status, url, bytes } = answer;
  // The engine refuses to copy the headers that concern only the connection.
  const headers = Object.entries(answer.headers).filter(([name]) => !/^(connection|keep-alive|transfer-)/.test(name));
  const response = new Response(STATUSES_WITHOUT_BODY.includes(status) ? null : bytes, { status, headers });
  return Object.defineProperty(response, "url", { value: url });
}
