#!/usr/bin/env node
// The peer: DeepAgents on LangGraph with its SQLite checkpointer and its QuickJS
// interpreter, the runtime under Pizza Bot, with their default settings.
//
//   node peer.mjs agent MODEL_URL DATA_DIR PROMPTS.json   runs every prompt at once, a thread each
//   node peer.mjs idle MODEL_URL DATA_DIR                 says when it is ready, and waits
//   node peer.mjs js WORKLOADS.json RUNS                  times each script in RUNS fresh interpreters
//
// Prints one line of JSON.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { quantile } from "./figures.mjs";
import { cpuSeconds, megabytes } from "./usage.mjs";

const WARM_UPS = 50;

const [mode, ...args] = process.argv.slice(2);
/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * @param {string} baseURL
 * @param {string} dataDir
 */
async function start(baseURL, dataDir) {
  const { createDeepAgent } = await import("deepagents");
  const { ChatOpenAI } = await import("@langchain/openai");
  const { SqliteSaver } = await import("@langchain/langgraph-checkpoint-sqlite");
  const checkpointer = SqliteSaver.fromConnString(join(dataDir, "checkpoints.sqlite"));
  // Unstreamed: with `streaming: true` the client stalls offline, fetching a tokenizer table.
  const model = new ChatOpenAI({ model: "scripted", apiKey: "none", configuration: { baseURL } });
  const graph = createDeepAgent({ model, checkpointer });
  // Its tables are made at the first read.
  await checkpointer.getTuple({ configurable: { thread_id: "none" } });
  return { graph, checkpointer };
}

/**
 * @param {string} baseURL
 * @param {string} dataDir
 */
async function idle(baseURL, dataDir) {
  const ready = await start(baseURL, dataDir);
  setInterval(() => ready, 60_000);
  return "ready";
}

/**
 * @param {string} baseURL
 * @param {string} dataDir
 * @param {string} promptsFile
 */
async function agent(baseURL, dataDir, promptsFile) {
  const { graph, checkpointer } = await start(baseURL, dataDir);
  const [started, cpuBefore] = [performance.now(), cpuSeconds(process.pid)];
  const ends = await Promise.all(
    readJson(promptsFile).map(async (content, i) => {
      const config = { configurable: { thread_id: `t${i}` }, recursionLimit: 100_000 };
      const { messages } = await graph.invoke({ messages: [{ role: "user", content }] }, config);
      const results = messages.filter((it) => it.type === "tool" && it.status !== "error");
      return { reply: messages.at(-1).text, steps: results.length };
    }),
  );
  const [seconds, cpu] = [(performance.now() - started) / 1000, cpuSeconds(process.pid) - cpuBefore];
  checkpointer.db.close();
  return { seconds, cpu, peak: megabytes(process.pid, "VmHWM"), ends };
}

/**
 * @param {string} workloadsFile
 * @param {string} runs
 */
async function js(workloadsFile, runs) {
  const { ReplSession } = await import("@langchain/quickjs");
  let sessions = 0;
  /** @param {string} code */
  async function timed(code) {
    const started = performance.now();
    const session = new ReplSession(`s${sessions++}`);
    const { ok, value, error } = await session.eval(code, 60_000);
    session.dispose();
    if (!ok) throw new Error(error?.message ?? String(error));
    return { ms: performance.now() - started, value };
  }
  for (let i = 0; i < WARM_UPS; i++) await timed("0");
  const results = {};
  for (const [name, code] of Object.entries(readJson(workloadsFile))) {
    try {
      const all = [];
      while (all.length < Number(runs)) all.push(await timed(code));
      const [times, { value }] = [all.map((it) => it.ms), all[0]];
      results[name] = { ms: quantile(times, 0.5), value: typeof value === "string" ? value : JSON.stringify(value) };
    } catch (error) {
      results[name] = { error: error.message };
    }
  }
  return results;
}

console.log(JSON.stringify(await { agent, idle, js }[mode](...args)));
