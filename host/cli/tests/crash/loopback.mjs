// What the witness and the model share: an HTTP server that outlives every Calzone which calls it.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * Gives its origin.
 * @param {(body: any, response: import("node:http").ServerResponse) => Promise<unknown>} answer To each POST.
 */
export async function listen(answer) {
  // Closing an idle connection could race with a request, which would then fail without any kill.
  const server = createServer({ keepAliveTimeout: 0, noDelay: true }, async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const body = await text(request).catch(() => undefined);
    if (body !== undefined) await answer(JSON.parse(body), response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}
