// A scripted model on Chat Completions. It plays the plans that a conversation names, and then reports what it was
// told of each call. Its place follows from the request alone, so a host that loses a step is given that step again.
import { setTimeout as pause } from "node:timers/promises";
import { callOf } from "./calls.mjs";
import { listen } from "./loopback.mjs";

/**
 * @typedef {import("./record.mjs").Record} Record
 * @typedef {{ role: string, content?: string | { text?: string }[], tool_calls?: unknown[] }} Message
 */

/** @type {(message: Message) => string} */
const textOf = ({ content }) => (Array.isArray(content) ? content.map((it) => it.text).join("") : (content ?? ""));

/**
 * Gives its origin.
 * @param {Record} record
 * @param {import("./chance.mjs").Chance} chance
 * @param {import("node:events").EventEmitter} events
 */
export function startModel(record, chance, events) {
  let calls = 0;
  return listen(async ({ messages }, response) => {
    if (!messages) return response.writeHead(404).end();
    const { step, report } = nextTurn(record, messages);
    const tool_calls = step?.map((part, index) => {
      const [name, given] = callOf(part);
      return { index, id: `call_${++calls}`, type: "function", function: { name, arguments: JSON.stringify(given) } };
    });
    events.emit("asked");
    if (chance.oneIn(4)) await pause(chance.between(1, 30));
    const chunks = [
      { delta: { role: "assistant", content: report ?? "", tool_calls }, finish_reason: null },
      { delta: {}, finish_reason: step ? "tool_calls" : "stop" },
    ].map((choice) => JSON.stringify({ id: "answer", model: "scripted", choices: [{ index: 0, ...choice }] }));
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end([...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join(""));
  });
}

/**
 * The next step, or else the report: for each plan's tag, its outcomes.
 * @param {Record} record
 * @param {Message[]} messages
 */
function nextTurn(record, messages) {
  const from = (/** @type {string} */ role) => messages.filter((it) => it.role === role).map(textOf);
  const named = [
    ...from("user")
      .join("\n")
      .matchAll(/Do (job-[\d-]+)\./g),
  ];
  const plans = named.map(([, tag]) => /** @type {import("./plan.mjs").Program} */ (record.parts.get(tag)));
  const steps = plans.flatMap((plan) => plan.steps);
  const results = from("tool");
  steps.flat().forEach(({ tag }, index) => index < results.length && record.modelWasTold(tag, results[index]));

  const step = steps[messages.filter((it) => it.tool_calls?.length).length];
  if (step) return { step };
  const outcomes = plans.map((plan) => [
    plan.tag,
    plan.steps.map((parts) => ({ ok: results.splice(0, parts.length).map(outcomeOf) })),
  ]);
  return { report: JSON.stringify(Object.fromEntries(outcomes)) };
}

/** @param {string} told */
function outcomeOf(told) {
  const result = told.replace(/^The user edited this call\..*\n/, "");
  return result.startsWith("Error: ") ? { error: result } : { ok: result };
}
