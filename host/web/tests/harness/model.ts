/** A scripted model on loopback. It speaks Chat Completions, and as much of Ollama's API as finding a model takes. */

import { once } from "node:events";
import { createServer } from "node:http";

/** A text, an HTTP status to fail with, or a list of pieces: texts, deltas, and promises to wait for. */
type Turn = string | number | unknown[];

export function call(name, args) {
  return { call: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) } };
}

export function think(text) {
  return { reasoning_content: text };
}

/** A piece at which the answer waits until it is opened. */
export function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

export class Model {
  turns: Turn[] = [];
  requests = [];
  ollamaModels = [];
  server = createServer((request, response) => this.#serve(request, response));
  url = "";

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}`;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** Past the last turn, it answers with the last message that it was given. */
  script(...turns: Turn[]) {
    this.turns.push(...turns);
  }

  async #serve(request, response) {
    const json = (value, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    const body = Buffer.concat(await request.toArray()).toString();
    if (request.url === "/v1/models") return json({ data: [{ id: "scripted" }, { id: "other" }] });
    if (request.url === "/api/tags") return json({ models: this.ollamaModels.map((name) => ({ name })) });
    if (request.url === "/api/show") return json({ capabilities: ["completion", "tools"], model_info: {} });
    if (request.method !== "POST") return json({}, 404);

    this.requests.push(JSON.parse(body));
    const last = this.requests.at(-1).messages.at(-1).content;
    const turn = this.turns.shift() ?? (typeof last === "string" ? last : last.map((part) => part.text).join(""));
    if (typeof turn === "number") return json({ error: { message: "The scripted key is refused" } }, turn);
    if (request.url === "/api/chat") {
      const line = (content, done) =>
        `${JSON.stringify({ model: "local", message: { role: "assistant", content }, done, done_reason: done ? "stop" : undefined })}\n`;
      return response
        .writeHead(200, { "content-type": "application/x-ndjson" })
        .end(line(turn, false) + line("", true));
    }

    response.writeHead(200, { "content-type": "text/event-stream" });
    const send = (delta, finish_reason = null) => {
      const chunk = {
        id: "1",
        object: "chat.completion.chunk",
        model: "scripted",
        choices: [{ index: 0, delta, finish_reason }],
      };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    };
    let index = 0;
    for (const piece of [turn].flat()) {
      if (piece instanceof Promise) await piece;
      else if (piece.call)
        send({ tool_calls: [{ index, id: `call_${index++}`, type: "function", function: piece.call }] });
      else send(typeof piece === "string" ? { content: piece } : piece);
    }
    send({}, index > 0 ? "tool_calls" : "stop");
    response.end("data: [DONE]\n\n");
  }
}
