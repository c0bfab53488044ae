// The probe on loopback: /mcp is streamable HTTP, /sse the older transport, and /private wants an OAuth sign-in.
// With ?events, /mcp answers in a stream.
// /forget drops every session, /expire spoils the access token, and /refreshes counts.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";

export function serve(respond, wire) {
  let [session, token, refreshes, stream] = [1, 1, 0, undefined];

  const server = createServer(async (request, response) => {
    const origin = `http://127.0.0.1:${server.address().port}`;
    const [url, body] = [new URL(request.url, origin), await text(request)];
    const json = (value) => response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
    const refuse = (status, headers) => response.writeHead(status, headers).end();

    switch (url.pathname) {
      case "/forget":
        return json(++session);
      case "/expire":
        return json(++token);
      case "/refreshes":
        return json(refreshes);
      case "/.well-known/oauth-protected-resource/private":
        return json({ resource: `${origin}/private`, authorization_servers: [origin] });
      case "/.well-known/oauth-authorization-server":
        return json({
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ["code"],
          code_challenge_methods_supported: ["S256"],
        });
      case "/register":
        return json({ client_id: "client", client_secret: "hush", redirect_uris: JSON.parse(body).redirect_uris });
      case "/authorize":
        return refuse(302, {
          location: `${url.searchParams.get("redirect_uri")}?code=c&state=${url.searchParams.get("state")}`,
        });
      case "/token":
        if (request.headers.authorization !== `Basic ${btoa("client:hush")}`) return refuse(401);
        if (body.includes("refresh_token")) await pause(++refreshes && 200);
        return json({
          access_token: `access-token-${token}`,
          refresh_token: "renew",
          token_type: "Bearer",
          expires_in: 3600,
        });
      case "/sse":
        if (request.method !== "GET") return refuse(405);
        stream = response.writeHead(200, { "content-type": "text/event-stream" });
        return stream.write("event: endpoint\ndata: /messages\n\n");
      case "/messages": {
        refuse(202);
        const send = (message) => stream.write(`event: message\ndata: ${wire(message)}\n\n`);
        const answer = await respond(JSON.parse(body), send);
        return answer && send(answer);
      }
      case "/private":
        if (request.headers.authorization !== `Bearer access-token-${token}`) {
          const metadata = `${origin}/.well-known/oauth-protected-resource/private`;
          return refuse(401, { "www-authenticate": `Bearer resource_metadata="${metadata}"` });
        }
        break;
      case "/mcp":
        if (request.headers["x-key"] !== "the-key-of-the-probe") return refuse(403);
        break;
      default:
        return refuse(404);
    }
    if (request.method !== "POST") return refuse(405);
    const message = JSON.parse(body);
    const isOpening = ["initialize", "server/discover"].includes(message.method);
    if (!isOpening && request.headers["mcp-session-id"] !== String(session)) return refuse(404);
    const answer = await respond(message, () => {});
    if (!answer) return refuse(202);
    const headers = message.method === "initialize" ? { "mcp-session-id": session } : {};
    const [type, sent] = url.searchParams.has("events")
      ? ["text/event-stream", `data: ${wire(answer)}\n\n`]
      : ["application/json", wire(answer)];
    return response.writeHead(200, { "content-type": type, ...headers }).end(sent);
  });
  server.listen(0, "127.0.0.1", () => console.log(server.address().port));
}
