// An MCP server that logs each call before it answers. Every answer has a receipt that nothing else can know.
import { randomBytes } from "node:crypto";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { listen } from "./loopback.mjs";

/** @typedef {{ tool: string, tag: string, text: string, seen?: string, receipt: string, at: number }} Sighting */

export const RECEIPT = /receipt-[0-9a-f]{16}/g;

const [string, integer] = [{ type: "string" }, { type: "integer" }];
const inputSchema = {
  type: "object",
  properties: { tag: string, text: string, seen: string, ms: integer, pad: integer },
  required: ["tag", "text"],
};
const TOOLS = ["note", "send"].map((name) => ({ name, description: "Logs the call.", inputSchema }));

export class Witness {
  url = "";
  /** Calls that are logged and not yet answered, whose caller is still there. */
  unanswered = 0;
  #log;
  #events;

  /**
   * @param {string} log
   * @param {import("node:events").EventEmitter} events
   */
  constructor(log, events) {
    this.#log = log;
    this.#events = events;
    writeFileSync(log, "");
  }

  async start() {
    const origin = await listen(async ({ id, method, params }, response) => {
      if (id === undefined) return response.writeHead(202).end();
      const result = method === "tools/call" ? await this.#call(params, response) : describe(method);
      const answer = result ? { result } : { error: { code: -32601, message: "No such method." } };
      response.writeHead(200, { "content-type": "application/json" });
      response.end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
      if (method === "tools/call") this.#events.emit("answered");
    });
    this.url = `${origin}/mcp`;
  }

  /**
   * @param {{ name: string, arguments: Record<string, any> }} call
   * @param {import("node:http").ServerResponse} response
   */
  async #call({ name, arguments: { tag, text, seen, ms = 0, pad = 0 } }, response) {
    const receipt = `receipt-${randomBytes(8).toString("hex")}`;
    appendFileSync(this.#log, `${JSON.stringify({ tool: name, tag, text, seen, receipt, at: performance.now() })}\n`);
    if (!response.closed) {
      this.unanswered++;
      response.once("close", () => this.unanswered--);
      this.#events.emit("effect");
    }
    if (ms) await pause(ms);
    return { content: [{ type: "text", text: `${".".repeat(pad)}${receipt}` }] };
  }

  /** @returns {Sighting[]} */
  sightings() {
    const lines = readFileSync(this.#log, "utf8").split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

/** @param {string} method */
function describe(method) {
  const serverInfo = { name: "witness", version: "1" };
  if (method === "initialize") return { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo };
  if (method === "tools/list") return { tools: TOOLS };
  return method === "ping" ? {} : undefined;
}
