// Times scripts in fresh interpreters, with no gate or HTTP.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { outputOf, peerCommand } from "./servers.mjs";

/** @typedef {{ ms?: number, value?: string, error?: string }} Timing The median and the value, or an error. */

/**
 * A value that differs from the peer's counts as an error of Calzone's.
 * @param {import("./run.mjs").Setting} setting
 * @param {Record<string, string>} scripts
 * @param {number} runs
 * @returns {Promise<{ ours: Record<string, Timing>, theirs?: Record<string, Timing> }>}
 */
export async function timeScripts({ work, withPeer }, scripts, runs) {
  const file = resolve(work, "scripts.json");
  writeFileSync(file, JSON.stringify(scripts));
  const built = process.env.CALZONE_INTERPRETER_BENCH;
  const bench = built ? [resolve(built)] : ["cargo", "bench", "--quiet", "--bench", "interpreter", "--"];
  const ours = await outputOf([...bench, file, String(runs)], process.env);
  const theirs = withPeer ? await outputOf(peerCommand("js", file, String(runs)), {}) : undefined;
  for (const name of Object.keys(scripts)) {
    assert.ok(ours[name]?.error || ours[name]?.ms > 0, `Calzone gave no time for ${name}.`);
    if (!theirs || ours[name].error || theirs[name].error) continue;
    const [own, other] = [ours[name].value, theirs[name].value];
    if (own !== other) ours[name] = { error: `It gave ${own?.slice(0, 100)}, and QuickJS ${other?.slice(0, 100)}.` };
  }
  return { ours, theirs };
}

/**
 * A line for each script that failed. One of Calzone's fails the benchmark, which still prints the rest.
 * @param {Awaited<ReturnType<typeof timeScripts>>} timings
 */
export function failures({ ours, theirs = {} }) {
  /** @type {(side: string, timings: Record<string, Timing>) => string[]} */
  const lines = (side, timings) =>
    Object.entries(timings).flatMap(([name, { error }]) => (error ? [`${side} at ${name}: ${error}`] : []));
  const own = lines("**Calzone failed**", ours);
  if (own.length) process.exitCode = 1;
  return [...own, ...lines("QuickJS failed", theirs)];
}
