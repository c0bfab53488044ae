#!/usr/bin/env node
// What a step costs Calzone and the peer, in time and in storage, on the same work in one run.
//
//   node steps.mjs [STEPS] [THREADS]      by default one thread of 200 steps
//
// Needs `cargo build --release`, and `npm ci` in this folder.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { quantile, round, serveCalzone, serveModel } from "./servers.mjs";

const [steps = 200, threads = 1] = process.argv.slice(2).map(Number);
const here = import.meta.dirname;
const work = mkdtempSync(join(tmpdir(), "calzone-bench-"));

// The tag keeps the threads' timings apart in the scripted model.
const prompts = Array.from({ length: threads }, (_, tag) => {
  const step = { calls: [["ls", { path: "/" }]], pad: 1000, repeat: steps, tag };
  return `SCRIPT ${JSON.stringify([step, { say: "done" }])}`;
});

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
  const start = () => serveCalzone(model, folder);
  await (await start()).stop();
  const empty = bytesIn(folder);
  const { api, stop } = await start();
  const began = performance.now();
  const ids = await Promise.all(prompts.map(async (prompt) => (await api("threads", { prompt })).id));
  while ((await api("threads?queue=unread&limit=1")).total < threads) await setTimeout(50);
  const wall_ms = performance.now() - began;
  const ends = await Promise.all(ids.map((id) => api(`threads/${id}`)));
  await stop();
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
  const model = await serveModel();
  try {
    const folder = join(work, contender.name);
    mkdirSync(folder);
    const { done, wall_ms, bytes } = await contender(model.url, folder);
    const stats = /** @type {{ gaps: number[][] }} */ (await (await fetch(new URL("/stats", model.url))).json());
    const gaps = stats.gaps.flat();
    if (done !== threads || gaps.length !== steps * threads) {
      throw new Error(`${contender.name} finished ${done} of ${threads} threads, in ${gaps.length} steps`);
    }
    return { "ms between steps (median)": quantile(gaps, 0.5), "MB stored": bytes / 1e6, "s in all": wall_ms / 1e3 };
  } finally {
    await model.stop();
  }
}

try {
  const ours = Object.entries(await measure(calzone));
  const theirs = Object.values(await measure(peer));

  const rows = ours.map(([name, figure], row) => [
    name,
    { calzone: round(figure), peer: round(theirs[row]), ratio: round(theirs[row] / figure) },
  ]);
  console.table(Object.fromEntries(rows));
} finally {
  rmSync(work, { recursive: true });
}
