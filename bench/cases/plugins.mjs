// How long a start takes with many plugins installed, beside one with none. The size is the plugins.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { table } from "../figures.mjs";
import { PROBE, serveCalzone, serveModel } from "../servers.mjs";
import { readyCalzone, startTimes } from "../starts.mjs";

const STARTS = 41;

/** @type {import("../run.mjs").Case} */
export async function measure({ work, size: count = 100 }) {
  const model = await serveModel();
  const [empty, full, project] = ["empty", "full", "project"].map((name) => join(work, name));
  mkdirSync(project);
  copyFileSync(PROBE, join(project, "a.wasm"));
  const installer = await serveCalzone(model.url, full);
  const bundled = (await installer.api("plugins")).plugins.length;
  for (let number = 0; number < count; number++) {
    // Each manifest gives its component a digest of its own.
    writeFileSync(join(project, "calzone.toml"), `id = "p${number}"\nmodel = true\n`);
    await installer.api("plugins", { source: project });
    await installer.api(`plugins/p${number}/reach`, { model: true }, "PUT");
  }
  await installer.stop();

  const starts = [empty, full].map((folder) => () => readyCalzone(model.url, folder));
  const [none, many] = await startTimes(starts, STARTS);
  const { api } = await serveCalzone(model.url, full);
  assert.equal((await api("plugins")).plugins.length, bundled + count);
  return [
    `From the spawn to the first page of the inbox, the median of ${STARTS} starts in turns.`,
    table(["", `${count} plugins`, "None", "Ratio"], [["Start to ready, ms", many, none, many / none]]),
  ];
}
