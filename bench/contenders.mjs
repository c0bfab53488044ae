// The same threads on Calzone and on the peer, each with a fresh data folder and scripted model.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quantile } from "./figures.mjs";
import { GOOD_CALLS, checkThreads, runThreads, serveUnlimited, stepPrompts } from "./load.mjs";
import { outputOf, peerCommand, serveCalzone, serveModel } from "./servers.mjs";
import { cpuSeconds, megabytes } from "./usage.mjs";

/**
 * @typedef {{ threads: number, steps: number, delay_ms?: number }} Load
 * @typedef {{ seconds: number, peak: number, growth: number, cpu: number, ownCpu: number }} Outcome
 * @typedef {(model: string, folder: string, load: Load) => Promise<Outcome>} Contender
 */

/** @param {string} folder */
function megabytesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((it) => statSync(join(folder, it)));
  return entries.reduce((sum, it) => sum + (it.isFile() ? it.size : 0), 0) / 1e6;
}

/** @type {Contender} */
async function calzone(model, folder, load) {
  await (await serveCalzone(model, folder)).stop();
  const empty = megabytesIn(folder);
  const server = await serveUnlimited(model, folder);
  const before = [server.pid, process.pid].map(cpuSeconds);
  const { ids, seconds } = await runThreads(server, stepPrompts(load));
  const [cpu, ownCpu] = [server.pid, process.pid].map((pid, index) => cpuSeconds(pid) - before[index]);
  const peak = megabytes(server.pid, "VmHWM");
  await checkThreads(server, ids, load.steps);
  assert.equal(await server.metric(GOOD_CALLS), load.threads * load.steps);
  await server.stop();
  return { seconds, peak, growth: megabytesIn(folder) - empty, cpu, ownCpu };
}

/** @type {Contender} */
async function peer(model, folder, load) {
  const prompts = `${folder}.json`;
  writeFileSync(prompts, JSON.stringify(stepPrompts(load)));
  // Only a run to its end closes the database.
  writeFileSync(`${folder}.none.json`, "[]");
  await outputOf(peerCommand("agent", model, folder, `${folder}.none.json`), {});
  const empty = megabytesIn(folder);
  const before = cpuSeconds(process.pid);
  const { ends, ...outcome } = await outputOf(peerCommand("agent", model, folder, prompts), {});
  assert.deepEqual(ends, Array(load.threads).fill({ reply: "done", steps: load.steps }));
  return { ...outcome, growth: megabytesIn(folder) - empty, ownCpu: cpuSeconds(process.pid) - before };
}

/**
 * @param {Contender} contender
 * @param {string} work
 * @param {Load} load
 */
async function measure(contender, work, load) {
  const model = await serveModel();
  const folder = mkdtempSync(join(work, contender.name));
  const before = cpuSeconds(model.pid);
  const outcome = await contender(model.url, folder, load);
  const modelCpu = cpuSeconds(model.pid) - before;
  const { requests, summaries, repeated, gaps } = await model.stats();
  assert.deepEqual(
    { requests, summaries, repeated },
    { requests: load.threads * (load.steps + 1), summaries: 0, repeated: 0 },
  );
  await model.stop();
  rmSync(folder, { recursive: true });
  return { ...outcome, modelCpu, gap: quantile(gaps.flat(), 0.5) };
}

/**
 * @param {import("./run.mjs").Setting} setting
 * @param {Load} load
 */
export async function contest({ work, withPeer }, load) {
  const ours = await measure(calzone, work, load);
  return { ours, theirs: withPeer ? await measure(peer, work, load) : undefined };
}
