#!/usr/bin/env node
// How long a start takes with many plugins installed, beside one with none, in one run.
//
//   node plugins.mjs [PLUGINS]      by default 100
//
// Needs `cargo build --release`, and `cargo test` once, which builds the probe.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { quantile, round, serveCalzone, serveModel } from "./servers.mjs";

const [count = 100] = process.argv.slice(2).map(Number);
const STARTS = 41;

const work = mkdtempSync(join(tmpdir(), "calzone-bench-"));
const model = await serveModel();
const [empty, full, project] = ["empty", "full", "project"].map((name) => join(work, name));

mkdirSync(project);
copyFileSync(join(import.meta.dirname, "../target/guests/wasm32-wasip2/release/probe.wasm"), join(project, "a.wasm"));
const installer = await serveCalzone(model.url, full);
for (let number = 0; number < count; number++) {
  // Each manifest gives its component a digest of its own.
  writeFileSync(join(project, "calzone.toml"), `id = "p${number}"\nmodel = true\n`);
  await installer.api("plugins", { source: project });
  await installer.api(`plugins/p${number}/reach`, { model: true }, "PUT");
}
await installer.stop();

/**
 * From the spawn to the first answer about the inbox, in milliseconds.
 * @param {string} folder
 */
async function start(folder) {
  const began = performance.now();
  const { api, stop } = await serveCalzone(model.url, folder);
  await api("threads");
  const took = performance.now() - began;
  await stop();
  return took;
}

/** @type {[number[], number[]]} */
const times = [[], []];
for (let turn = 0; turn < STARTS; turn++) {
  times[0].push(await start(empty));
  times[1].push(await start(full));
}
const [none, many] = times.map((figures) => quantile(figures, 0.5));
console.log(`Median of ${STARTS} starts: ${round(none)} ms with none, ${round(many)} ms with ${count} plugins.`);
console.log(`That is ${round(many / none)} times.`);

await model.stop();
rmSync(work, { recursive: true });
