// Whether memory stays flat over many tool calls of every kind. The size is the calls.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { atMost, table, verdict } from "../figures.mjs";
import { GOOD_CALLS, LS, mapAtOnce, runThread, script, serveUnlimited } from "../load.mjs";
import { PROBE, serveModel } from "../servers.mjs";
import { megabytes } from "../usage.mjs";

const READINGS = 10;
const RUNS_AT_ONCE = 8;
const CALLS_IN_A_RUN = 100;
const GUEST_TOOL = ["probe__blind", { steps: [] }];
const CODE = `for (let i = 0; i < 12; i++) {
  await tools.ls({ path: "/" });
  await tools.probe__blind({ steps: [] });
}`;
// Twice, so that the second script meets an interpreter that is in use: 25 calls by the model, and 25 with the script.
const HALF = [{ calls: [LS, LS, LS, GUEST_TOOL, GUEST_TOOL], repeat: 5 }, { calls: [["eval", { code: CODE }]] }];
const [PROMPT, STEPS] = [script(...HALF, ...HALF), 12];

/** @type {import("../run.mjs").Case} */
export async function measure({ work, size: calls = 100_000 }) {
  const calzone = await serveUnlimited((await serveModel()).url, join(work, "data"));
  const project = join(work, "project");
  mkdirSync(project);
  copyFileSync(PROBE, join(project, "probe.wasm"));
  writeFileSync(join(project, "calzone.toml"), 'id = "probe"\n');
  await calzone.api("plugins", { source: project });

  const prompts = Array(Math.ceil(calls / READINGS / CALLS_IN_A_RUN)).fill(PROMPT);
  const rows = [];
  for (let reading = 1; reading <= READINGS; reading++) {
    await mapAtOnce(prompts, RUNS_AT_ONCE, (prompt) => runThread(calzone, prompt, STEPS));
    const made = await calzone.metric(GOOD_CALLS);
    assert.equal(made, reading * prompts.length * CALLS_IN_A_RUN);
    rows.push([made, megabytes(calzone.pid, "VmRSS"), megabytes(calzone.pid, "RssAnon")]);
  }
  const growth = rows[READINGS - 1][1] / rows[1][1];
  return [
    `Runs of ${CALLS_IN_A_RUN} calls, ${RUNS_AT_ONCE} at once. The model makes half, and scripts the rest. Both call ` +
      "`ls` and a plugin's tool. Growth counts from the second reading, so that caches have had time to fill.",
    table(["Calls", "Resident memory, MB", "Without mapped files, MB"], rows),
    table(
      ["", "Ratio", "Target", "Met"],
      [["The last reading to the second", growth, ...verdict(growth, atMost(1.1))]],
    ),
  ];
}
