/** A request that creates something keeps its key until it is answered, so that a retry never creates a second. */
import type { Middleware } from "openapi-fetch";
import { store, stored } from "../stored";

const MAKES_SOMETHING = /^\/api\/(threads(\/[^/]+\/(messages|fork))?|automations(\/[^/]+\/run)?)$/;
const HEADER = "Idempotency-Key";

interface Unanswered {
  key: string;
  body: string;
}

/** Returns the storage key. It is among its thread's drafts, so it survives a reload and goes when they do. */
function placeOf({ url }: Request): string {
  const { pathname } = new URL(url);
  return `draft/${/^\/api\/threads\/([^/]+)/.exec(pathname)?.[1] ?? "new"}/unanswered${pathname}`;
}

export const idempotency: Middleware = {
  async onRequest({ request }) {
    if (request.method !== "POST" || !MAKES_SOMETHING.test(new URL(request.url).pathname)) return;
    const [body, last] = [await request.clone().text(), stored(placeOf(request)) as Unanswered | undefined];
    const key = last?.body === body ? last.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
    store(placeOf(request), { key, body });
    request.headers.set(HEADER, key);
  },
  async onResponse({ request, response }) {
    // A proxy answers with a 5xx whether or not the server got the request.
    if (!request.headers.has(HEADER) || response.status >= 500) return;
    await response.clone().arrayBuffer();
    store(placeOf(request), undefined);
  },
};
