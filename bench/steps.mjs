#!/usr/bin/env node
// What a step costs Calzone and the peer, in time and in storage, on the same work in one run.
//
//   node steps.mjs [STEPS] [THREADS]      by default one thread of 200 steps
//
// Needs `cargo build --release`, and `npm ci` in this folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";

const [steps = 200, threads = 1] = process.argv.slice(2).map(Number);
const here = import.meta.dirname;
const work = mkdtempSync(join(tmpdir(), "calzone-bench-"));

// The tag keeps the threads' timings apart in the scripted model.
const prompts = Array.from({ length: threads }, (_, tag) => {
  const step = { calls: [["ls", { path: "/" }]], pad: 1000, repeat: steps, tag };
  return `SCRIPT ${JSON.stringify([step, { say: "done" }])}`;
});

/**
 * Starts a server, and gives the address that ends its first line.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
async function serve(program, args, env) {
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  await once(child, "spawn");
  const [line] = await once(createInterface(child.stdout), "line");
  const stop = () => child.kill() && once(child, "exit");
  return { url: String(line.split(" ").at(-1)), stop };
}

/** @param {string} folder */
function bytesIn(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.map((path) => statSync(join(folder, path))).reduce((sum, it) => sum + (it.isFile() ? it.size : 0), 0);
}

/**
 * @typedef {{ done: number, wall_ms: number, bytes: number }} Outcome
 * @typedef {(model: string, folder: string) => Promise<Outcome>} Contender
 */

/** @type {Contender} */
async function calzone(model, folder) {
  const env = {
    CALZONE_HOME: folder,
    CALZONE_TOKEN: "bench",
    CALZONE_MODEL: "openai:scripted",
    OPENAI_BASE_URL: model,
  };
  const start = () => serve(join(here, "../target/release/calzone"), ["serve", "--port", "0", "--no-open"], env);
  await (await start()).stop();
  const empty = bytesIn(folder);
  const server = await start();
  /** @type {(route: string, body?: object) => Promise<any>} */
  const api = async (route, body) => {
    const request = {
      method: body ? "POST" : "GET",
      headers: { authorization: "Bearer bench" },
      body: JSON.stringify(body),
    };
    return (await fetch(`${server.url}/api/${route}`, request)).json();
  };
  const began = performance.now();
  const ids = await Promise.all(prompts.map(async (prompt) => (await api("threads", { prompt })).id));
  while ((await api("threads?queue=unread&limit=1")).total < threads) await setTimeout(50);
  const wall_ms = performance.now() - began;
  const ends = await Promise.all(ids.map((id) => api(`threads/${id}`)));
  await server.stop();
  return { done: ends.filter((thread) => thread.reply === "done").length, wall_ms, bytes: bytesIn(folder) - empty };
}

/** @type {Contender} */
async function peer(model, folder) {
  const file = join(work, "prompts.json");
  writeFileSync(file, JSON.stringify(prompts));
  const { stdout } = await promisify(execFile)(process.execPath, [
    join(here, "peer.mjs"),
    "agent",
    model,
    folder,
    file,
  ]);
  return { ...JSON.parse(stdout), bytes: bytesIn(folder) };
}

/** @param {Contender} contender */
async function measure(contender) {
  const model = await serve(process.execPath, [join(here, "scripted-model.mjs")], {});
  try {
    const folder = join(work, contender.name);
    mkdirSync(folder);
    const { done, wall_ms, bytes } = await contender(model.url, folder);
    const stats = /** @type {{ gaps: number[][] }} */ (await (await fetch(new URL("/stats", model.url))).json());
    const gaps = stats.gaps.flat().sort((a, b) => a - b);
    if (done !== threads || gaps.length !== steps * threads) {
      throw new Error(`${contender.name} finished ${done} of ${threads} threads, in ${gaps.length} steps`);
    }
    return { "ms between steps (median)": gaps[gaps.length >> 1], "MB stored": bytes / 1e6, "s in all": wall_ms / 1e3 };
  } finally {
    await model.stop();
  }
}

try {
  const ours = Object.entries(await measure(calzone));
  const theirs = Object.values(await measure(peer));
  /** @param {number} figure */
  const round = (figure) => Number(figure.toPrecision(3));
  const rows = ours.map(([name, figure], row) => [
    name,
    { calzone: round(figure), peer: round(theirs[row]), ratio: round(theirs[row] / figure) },
  ]);
  console.table(Object.fromEntries(rows));
} finally {
  rmSync(work, { recursive: true });
}
