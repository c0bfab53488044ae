/** A request that creates something keeps its key until it is answered, so that a retry never creates a second. */
import type { Middleware } from "openapi-fetch";
import { store, stored } from "../stored";

const MAKES_SOMETHING = /^\/api\/(threads(\/[^/]+\/(messages|fork))?|automations(\/[^/]+\/run)?)$/;
const HEADER = "Idempotency-Key";

interface Unanswered {
  key: string;
  body: string;
}

/** Returns the storage key. It is among the drafts, so that it survives a reload as they do. */
function placeOf({ url }: Request): string {
  return `draft/unanswered${new URL(url).pathname}`;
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
