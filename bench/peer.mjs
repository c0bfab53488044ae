#!/usr/bin/env node
// The peer: DeepAgents on LangGraph with its SQLite checkpointer and its QuickJS
// interpreter, the runtime under Pizza Bot, with their default settings.
//
//   node peer.mjs agent MODEL_URL DATA_DIR PROMPTS.json   runs every prompt at once, a thread each
//   node peer.mjs js WORKLOADS.json                       times each script in a fresh interpreter
//
// Prints one JSON object.
import { readFileSync } from "node:fs";
import { join } from "node:path";

const [mode, ...args] = process.argv.slice(2);
/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
/** @param {string} field */
const statusMb = (field) => Number(readFileSync("/proc/self/status", "utf8").match(`${field}:\\s+(\\d+)`)[1]) / 1024;

/**
 * @param {string} baseURL
 * @param {string} dataDir
 * @param {string} promptsFile
 */
async function agent(baseURL, dataDir, promptsFile) {
  const { createDeepAgent } = await import("deepagents");
  const { ChatOpenAI } = await import("@langchain/openai");
  const { SqliteSaver } = await import("@langchain/langgraph-checkpoint-sqlite");
  const checkpointer = SqliteSaver.fromConnString(join(dataDir, "checkpoints.sqlite"));
  // Unstreamed: with `streaming: true` the client stalls offline, fetching a tokenizer table.
  const model = new ChatOpenAI({ model: "scripted", apiKey: "none", configuration: { baseURL } });
  const graph = createDeepAgent({ model, checkpointer });
  const ready = { ready_ms: performance.now(), idle_mb: statusMb("VmRSS") };
  const started = performance.now();
  const answers = await Promise.all(
    readJson(promptsFile).map(async (content, i) => {
      const config = { configurable: { thread_id: `t${i}` }, recursionLimit: 100_000 };
      const { messages } = await graph.invoke({ messages: [{ role: "user", content }] }, config);
      return messages.at(-1).text;
    }),
  );
  const wall_ms = performance.now() - started;
  checkpointer.db.close();
  return { ...ready, wall_ms, peak_mb: statusMb("VmHWM"), done: answers.filter((text) => text === "done").length };
}

/** @param {string} workloadsFile */
async function js(workloadsFile) {
  const { ReplSession } = await import("@langchain/quickjs");
  let sessions = 0;
  /** @param {string} code */
  async function timed(code) {
    const started = performance.now();
    const session = new ReplSession(`s${sessions++}`);
    const { value } = await session.eval(code, 60_000);
    session.dispose();
    return { ms: performance.now() - started, value };
  }
  const results = {};
  for (const [name, code] of Object.entries(readJson(workloadsFile))) {
    const runs = [];
    for (let i = 0; i < 3; i++) runs.push(await timed(code));
    results[name] = runs.sort((a, b) => a.ms - b.ms)[1];
  }
  return results;
}

console.log(JSON.stringify(await { agent, js }[mode](...args)));
