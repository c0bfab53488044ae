#!/usr/bin/env node
// Plays the client scenarios that each revision requires, and the optional ones that Calzone supports.
//
//   node scenarios.mjs [SCENARIO[@REVISION] ...]      by default all of those
//
// The suite's own `--requirements` starts every scenario at once, and overlooks a client that crashed or hung.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";

/** @typedef {{ name: string, revision?: string }} Scenario */

const SUITE = join(import.meta.dirname, "node_modules/@modelcontextprotocol/conformance");
const REVISIONS = ["2025-11-25", "2026-07-28"];
/** @type {Scenario[]} */
const OPTIONAL = [
  { name: "auth/2025-03-26-oauth-metadata-backcompat", revision: "2025-03-26" },
  { name: "auth/2025-03-26-oauth-endpoint-fallback", revision: "2025-03-26" },
];
const AT_ONCE = 2;
const TIMEOUT_MS = 120_000;
/**
 * The suite succeeds when it skips a scenario or all of its checks. Where a client is meant to refuse, it takes any
 * exit for that, and ours refuses with the code 3.
 */
const NOT_PLAYED = /^SKIPPED: scenario|^Passed: 0\/|^Client exited with code (?!3$)/m;

/**
 * @param {string} revision
 * @returns {Scenario[]}
 */
function requiredBy(revision) {
  /** @type {{ client: string[] }} */
  const { client } = parse(readFileSync(join(SUITE, "requirements", `${revision}.yaml`), "utf8"));
  return client.map((name) => ({ name, revision }));
}

/**
 * Gives whether it passed, and prints the suite's report if it didn't.
 * @param {Scenario} scenario
 * @returns {Promise<boolean>}
 */
function play({ name, revision }) {
  // The suite runs the command in a shell. With `exec`, its signal at a timeout reaches the client.
  const args = ["client", "--command", 'exec "$NODE" client.mjs', "--scenario", name, "--timeout", `${TIMEOUT_MS}`];
  if (revision) args.push("--spec-version", revision);
  const options = {
    cwd: import.meta.dirname,
    env: { ...process.env, NODE: process.execPath },
    timeout: 2 * TIMEOUT_MS,
  };
  return new Promise((resolve) => {
    execFile(process.execPath, [join(SUITE, "dist/index.js"), ...args], options, (error, stdout, stderr) => {
      const report = stdout + stderr;
      const passed = !error && !NOT_PLAYED.test(report);
      console.log(`${passed ? "ok    " : "FAILED"} ${name}${revision ? `@${revision}` : ""}`);
      if (!passed) console.log(report.replace(/^/gm, "    "));
      resolve(passed);
    });
  });
}

const named = process.argv.slice(2).map((it) => it.split("@"));
/** @type {Map<string, Scenario[]>} */
const groups = named.length
  ? new Map([["Named", named.map(([name, revision]) => ({ name, revision }))]])
  : new Map(REVISIONS.map((it) => [`Required by ${it}`, requiredBy(it)])).set("Optional", OPTIONAL);

const all = [...groups.values()].flat();
/** @type {Set<Scenario>} */
const passed = new Set();
const queue = all.values();

async function worker() {
  for (const scenario of queue) if (await play(scenario)) passed.add(scenario);
}
await Promise.all(Array.from({ length: AT_ONCE }, worker));

for (const [title, scenarios] of groups) {
  console.log(`${title}: ${scenarios.filter((it) => passed.has(it)).length} of ${scenarios.length} pass.`);
}
process.exitCode = passed.size === all.length ? 0 : 1;
