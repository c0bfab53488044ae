#!/usr/bin/env node
// A scripted model server on loopback that speaks OpenAI Chat Completions.
//
//   node scripted-model.mjs [PORT]      prints its base URL, then serves
//   WINDOW=N                            refuses a request of more than N tokens, at 4 bytes a token
//   HOLD=N                              answers nothing until N requests are open, then those, and so on
//
// The newest user message that holds `SCRIPT <json>` is the script: a list of turns.
//   {"say": "text"}                                   answer with text
//   {"calls": [["tool", {arguments}], ...]}           answer with tool calls
//   "repeat": N   plays the turn N times      "pad": N   adds N bytes of prose
//   "delay_ms": N waits before answering      "status": N fails with that HTTP status
// Past the script's end it answers `RESULT <the last tool result>`.
//
// An answer with calls carries a mark, `[step 17]` for the 17th turn. The place in the script is the
// highest mark after the SCRIPT line, so a host that loses its summary loses its place.
// A request with marks and no tools asks for a summary: the answer is its highest mark and every
// distinct `FACT <word>` in it, SCRIPT lines aside.
// A call without its result, or a result without its call, gets a 400.
//
// GET /stats gives, per script, the gaps between one answer's end and the next
// request's arrival: the time that the agent host spent on a step. It also gives
// `summaries`, `refused` (as too long), `largest` (tokens of an accepted request),
// `most_open` (requests that waited for their answers at one time) and
// `repeated` (steps served more than once; threads with the same script count as one).
// GET /last gives the body of the newest request that offered tools.
import { isAscii } from "node:buffer";
import { hash } from "node:crypto";
import { createServer } from "node:http";

/**
 * @typedef {import("node:http").ServerResponse} Response
 * @typedef {{ model: string, messages: Message[], tools?: unknown[], stream?: boolean }} Request
 * @typedef {{ key: string, index: number, turn: Turn }} Step
 *
 * @typedef {object} Message
 * @property {string} role
 * @property {string | { text?: string }[] | null} [content]
 * @property {{ id: string, function: { arguments: string } }[]} [tool_calls]
 * @property {string} [tool_call_id]
 *
 * @typedef {object} Turn
 * @property {string} [say]
 * @property {[string, unknown][]} [calls]
 * @property {number} [repeat]
 * @property {number} [pad]
 * @property {number} [delay_ms]
 * @property {number} [status]
 */

const WINDOW = Number(process.env.WINDOW || Infinity);
const HOLD = Number(process.env.HOLD || 0);
const MARK = /\[step (\d+)\]/y;

/** @type {Map<string, number[]>} */
const gaps = new Map();
/** @type {Map<string, number>} */
const answeredAt = new Map();
/** How often each step of each script was served. @type {Map<string, number[]>} */
const served = new Map();
const counts = { summaries: 0, refused: 0, largest: 0, repeated: 0, most_open: 0 };
/** @type {Map<Response, () => void>} */
const held = new Map();
/** @type {Buffer} */
let last = Buffer.from("{}");
/** The tools of the newest request that was parsed whole, with their key. @type {Buffer | undefined} */
let knownTools;
let requests = 0;
let unanswered = 0;

/** @type {(text: string) => number} */
const tokensIn = (text) => Math.ceil(Buffer.byteLength(text) / 4);

/** @type {(message: Message, between?: string) => string} */
const textOf = ({ content }, between = "\n") =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join(between);

/** @param {string} text */
function highestMark(text) {
  let highest = 0;
  for (let at = text.indexOf("[step "); at >= 0; at = text.indexOf("[step ", at + 1)) {
    MARK.lastIndex = at;
    highest = Math.max(highest, Number(MARK.exec(text)?.[1] ?? 0));
  }
  return highest;
}

/**
 * Words that differ from turn to turn, so that neither deduplication nor compression flatters a store.
 * @param {number} bytes
 * @param {number} seed
 */
function prose(bytes, seed) {
  let out = "";
  for (let i = 0; out.length < bytes; i++) {
    const digest = hash("sha256", `${seed}:${i}`, "base64url");
    for (let at = 0; at < 42; at += 6) out += `${digest.slice(at, at + 6)} `;
    out += digest[42];
  }
  return out.slice(0, bytes);
}

/**
 * @param {Turn[]} script
 * @param {number} index
 */
function turnAt(script, index) {
  return script.find((turn) => (index -= turn.repeat ?? 1) < 0);
}

/**
 * @param {Message[]} messages
 * @returns {Step}
 */
function nextTurn(messages) {
  const at = messages.findLastIndex((m) => m.role === "user" && textOf(m).includes("SCRIPT ["));
  if (at < 0) return { key: "", turn: { say: "OK" }, index: 0 };
  const text = textOf(messages[at]);
  const [source, ...rest] = text.slice(text.indexOf("SCRIPT [") + 7).split("\n");
  /** @type {Turn[]} */
  const script = JSON.parse(source);
  let index = highestMark(rest.join("\n"));
  for (const message of messages.slice(at + 1)) {
    const mark = highestMark(textOf(message));
    if (mark) index = Math.max(index, mark);
    // An answer without calls has no mark, and a follow-up message goes on from the turn after it.
    else if (message.role === "assistant" && !message.tool_calls?.length && !turnAt(script, index)?.calls) index++;
  }
  const result = messages.findLast((m) => m.role === "tool");
  return { key: source, index, turn: turnAt(script, index) ?? { say: `RESULT ${result ? textOf(result, "") : ""}` } };
}

/**
 * A request without tools (a title, a summary) is no step of the script.
 * @param {Message[]} messages
 * @returns {Step}
 */
function aside(messages) {
  const text = messages
    .flatMap((m) => [textOf(m), ...(m.tool_calls ?? []).map((call) => call.function.arguments.replaceAll("\\n", "\n"))])
    .join("\n")
    .replace(/SCRIPT \[.*/g, "");
  const mark = highestMark(text);
  if (mark) counts.summaries++;
  const say = mark ? [`[step ${mark}]`, ...new Set(text.match(/\bFACT [\w-]+/g))].join("\n") : "OK";
  return { key: "", index: 0, turn: { say } };
}

/** @param {Message[]} messages */
function checkPairs(messages) {
  const open = new Set();
  for (const { role, tool_calls, tool_call_id } of messages) {
    if (role !== "tool" && open.size) break;
    if (role === "tool" && !open.delete(tool_call_id)) throw new Error(`The result ${tool_call_id} has no call.`);
    for (const { id } of tool_calls ?? []) open.add(id);
  }
  if (open.size) throw new Error(`These calls have no result: ${[...open].join(", ")}.`);
}

/** @type {(tokens: number) => object} */
const tooLong = (tokens) => ({
  message:
    `This model's maximum context length is ${WINDOW} tokens. However, your messages resulted in ${tokens} tokens. ` +
    "Please reduce the length of the messages.",
  type: "invalid_request_error",
  param: "messages",
  code: "context_length_exceeded",
});

/** @param {Step} step */
function countServed({ key, index }) {
  const times = served.get(key) ?? [];
  served.set(key, times);
  times[index] = (times[index] ?? 0) + 1;
  if (times[index] === 2) counts.repeated++;
}

/**
 * @param {Response} response
 * @param {Omit<Request, "messages">} request
 * @param {Step} step
 * @param {number} prompt_tokens
 */
function answer(response, request, { turn, index }, prompt_tokens) {
  const content = (turn.say ?? "") + prose(turn.pad ?? 0, requests) + (turn.calls ? `[step ${index + 1}]` : "");
  const calls = turn.calls?.map(([name, args], i) => ({
    index: i,
    id: `call_${requests}_${index}_${i}`,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const head = { id: `chatcmpl-${requests++}`, created: 0, model: request.model };
  const message = { role: "assistant", content, tool_calls: calls };
  const finish_reason = calls ? "tool_calls" : "stop";
  const completion_tokens = tokensIn(content + (calls ? JSON.stringify(calls) : ""));
  const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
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

/**
 * A host sends the same tools every time, and all that matters here is that there are some. They are
 * much of a request and its slowest part to parse, so known ones are passed over.
 * @param {Buffer} bytes
 * @returns {Request}
 */
function parse(bytes) {
  const encoding = isAscii(bytes) ? "latin1" : "utf8";
  const at = bytes.lastIndexOf('"tools":[');
  const end = at + (knownTools?.length ?? 0);
  if (at >= 0 && knownTools?.equals(bytes.subarray(at, end))) {
    return JSON.parse(`${bytes.toString(encoding, 0, at)}"tools":[{}]${bytes.toString(encoding, end)}`);
  }
  const body = JSON.parse(bytes.toString(encoding));
  if (body.tools?.length) knownTools = Buffer.from(`"tools":${JSON.stringify(body.tools)}`);
  return body;
}

/**
 * Waits until HOLD requests do. One whose connection closes no longer counts.
 * @param {Response} response
 * @returns {Promise<void>}
 */
function hold(response) {
  return new Promise((release) => {
    held.set(response, release);
    response.on("close", () => held.delete(response));
    if (held.size < HOLD) return;
    for (const go of held.values()) go();
    held.clear();
  });
}

/**
 * Keeps nothing of the conversation, since thousands of requests may wait for their answers.
 * @param {Buffer} bytes
 */
function read(bytes) {
  const { messages, tools, model, stream } = parse(bytes);
  if (tools?.length) last = bytes;
  checkPairs(messages);
  const tokens = Math.ceil(bytes.length / 4);
  if (tokens > WINDOW) return { tokens, model, stream };
  counts.largest = Math.max(counts.largest, tokens);
  return { tokens, model, stream, step: tools?.length ? nextTurn(messages) : aside(messages) };
}

/**
 * @param {Response} response
 * @param {Buffer[]} chunks The request's body, which is taken out.
 * @param {number} arrived
 */
async function complete(response, chunks, arrived) {
  try {
    const { tokens, model, stream, step } = read(Buffer.concat(chunks.splice(0)));
    if (!step) {
      counts.refused++;
      response.writeHead(400, { "content-type": "application/json" });
      return response.end(JSON.stringify({ error: tooLong(tokens) }));
    }
    const answered = answeredAt.get(step.key);
    if (step.index > 0 && answered !== undefined) {
      if (!gaps.has(step.key)) gaps.set(step.key, []);
      gaps.get(step.key)?.push(arrived - answered);
    }
    counts.most_open = Math.max(counts.most_open, ++unanswered);
    response.on("close", () => unanswered--);
    if (HOLD) await hold(response);
    if (step.turn.delay_ms) await new Promise((done) => setTimeout(done, step.turn.delay_ms));
    if (step.turn.status) return response.writeHead(step.turn.status).end('{"error":{"message":"scripted failure"}}');
    answer(response, { model, stream }, step, tokens);
    if (step.key) countServed(step);
    answeredAt.set(step.key, performance.now());
  } catch (error) {
    response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }));
  }
}

const server = createServer({ keepAliveTimeout: 60_000, noDelay: true }, (request, response) => {
  const arrived = performance.now();
  if (request.url === "/stats") return response.end(JSON.stringify({ requests, ...counts, gaps: [...gaps.values()] }));
  if (request.url === "/last") return response.end(last);
  if (request.url?.endsWith("/models"))
    return response.end('{"object":"list","data":[{"id":"scripted","object":"model"}]}');
  if (!request.url?.endsWith("/chat/completions")) return response.writeHead(404).end("{}");
  /** @type {Buffer[]} */
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk)).on("end", () => complete(response, chunks, arrived));
});
server.listen({ port: Number(process.argv[2] ?? 0), host: "127.0.0.1", backlog: 16384 }, () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}/v1`);
});
