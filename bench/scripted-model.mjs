#!/usr/bin/env node
// A scripted model server on loopback that speaks OpenAI Chat Completions.
//
//   node scripted-model.mjs [PORT]      prints its base URL, then serves
//
// The newest user message that holds `SCRIPT <json>` is the script: a list of turns.
//   {"say": "text"}                                   answer with text
//   {"calls": [["tool", {arguments}], ...]}           answer with tool calls
//   "repeat": N   plays the turn N times      "pad": N   adds N bytes of prose
//   "delay_ms": N waits before answering      "status": N fails with that HTTP status
// Past the script's end it answers `RESULT <the last tool result>`.
//
// GET /stats gives, per script, the gaps between one answer's end and the next
// request's arrival: the time that the agent host spent on a step.
// GET /last gives the body of the newest request that offered tools.
import { createServer } from "node:http";
import { createHash } from "node:crypto";

/**
 * @typedef {{ role: string, content?: string | { text?: string }[] | null }} Message
 * @typedef {{ model: string, messages: Message[], tools?: unknown[], stream?: boolean }} Request
 * @typedef {{ key: string, index: number, turn: Turn }} Step
 *
 * @typedef {object} Turn
 * @property {string} [say]
 * @property {[string, unknown][]} [calls]
 * @property {number} [repeat]
 * @property {number} [pad]
 * @property {number} [delay_ms]
 * @property {number} [status]
 */

/** @type {Map<string, number[]>} */
const gaps = new Map();
/** @type {Map<string, number>} */
const answeredAt = new Map();
let last = "{}";
let requests = 0;

/** @type {(message: Message) => string} */
const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");

/**
 * Words that differ from turn to turn, so that neither deduplication nor compression flatters a store.
 * @param {number} bytes
 * @param {number} seed
 */
function prose(bytes, seed) {
  let out = "";
  for (let i = 0; out.length < bytes; i++) {
    out += createHash("sha256")
      .update(`${seed}:${i}`)
      .digest("base64url")
      .replace(/(.{6})/g, "$1 ");
  }
  return out.slice(0, bytes);
}

/**
 * @param {Message[]} messages
 * @returns {Step}
 */
function nextTurn(messages) {
  const at = messages.findLastIndex((m) => m.role === "user" && textOf(m).includes("SCRIPT ["));
  if (at < 0) return { key: "", turn: { say: "OK" }, index: 0 };
  const text = textOf(messages[at]);
  const source = text.slice(text.indexOf("SCRIPT [") + 7).split("\n")[0];
  /** @type {Turn[]} */
  const script = JSON.parse(source);
  const turns = script.flatMap((turn) => Array(turn.repeat ?? 1).fill(turn));
  const index = messages.slice(at).filter((m) => m.role === "assistant").length;
  const result = messages.findLast((m) => m.role === "tool");
  return { key: source, index, turn: turns[index] ?? { say: `RESULT ${result ? textOf(result) : ""}` } };
}

/**
 * @param {import("node:http").ServerResponse} response
 * @param {Request} request
 * @param {Step} step
 */
function answer(response, request, { turn, index }) {
  const content = (turn.say ?? "") + prose(turn.pad ?? 0, requests);
  const calls = turn.calls?.map(([name, args], i) => ({
    index: i,
    id: `call_${requests}_${index}_${i}`,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const head = { id: `chatcmpl-${requests++}`, created: 0, model: request.model };
  const message = { role: "assistant", content, tool_calls: calls };
  const finish_reason = calls ? "tool_calls" : "stop";
  const usage = { prompt_tokens: 10, completion_tokens: 10, total_tokens: 20 };
  if (!request.stream) {
    response.setHeader("content-type", "application/json");
    const choices = [{ index: 0, message, finish_reason }];
    return response.end(JSON.stringify({ ...head, object: "chat.completion", choices, usage }));
  }
  /** @type {(rest: object) => string} */
  const event = (rest) => `data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", ...rest })}\n\n`;
  response.setHeader("content-type", "text/event-stream");
  response.end(
    event({ choices: [{ index: 0, delta: message, finish_reason: null }] }) +
      event({ choices: [{ index: 0, delta: {}, finish_reason }] }) +
      event({ choices: [], usage }) +
      "data: [DONE]\n\n",
  );
}

const server = createServer({ keepAliveTimeout: 60_000, noDelay: true }, async (request, response) => {
  const arrived = performance.now();
  if (request.url === "/stats") return response.end(JSON.stringify({ requests, gaps: [...gaps.values()] }));
  if (request.url === "/last") return response.end(last);
  if (request.url?.endsWith("/models"))
    return response.end('{"object":"list","data":[{"id":"scripted","object":"model"}]}');
  if (!request.url?.endsWith("/chat/completions")) return response.writeHead(404).end("{}");
  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  try {
    const text = Buffer.concat(chunks).toString();
    /** @type {Request} */
    const body = JSON.parse(text);
    if (body.tools?.length) last = text;
    // A request without tools (a title, a summary) is no step of the script.
    const step = nextTurn(body.tools?.length ? body.messages : []);
    const answered = answeredAt.get(step.key);
    if (step.index > 0 && answered !== undefined) {
      if (!gaps.has(step.key)) gaps.set(step.key, []);
      gaps.get(step.key)?.push(arrived - answered);
    }
    if (step.turn.delay_ms) await new Promise((done) => setTimeout(done, step.turn.delay_ms));
    if (step.turn.status) return response.writeHead(step.turn.status).end('{"error":{"message":"scripted failure"}}');
    answer(response, body, step);
    answeredAt.set(step.key, performance.now());
  } catch (error) {
    response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }));
  }
});
server.listen({ port: Number(process.argv[2] ?? 0), host: "127.0.0.1", backlog: 16384 }, () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}/v1`);
});
