// Calzone's interpreter beside the peer's QuickJS, on `js-workloads.json`. The size is the runs of each workload.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { atMost, ratio, table, under, verdict } from "../figures.mjs";
import { failures, timeScripts } from "../interpreters.mjs";

/**
 * @typedef {import("../figures.mjs").Cell} Cell
 * @typedef {import("../figures.mjs").Target} Target
 */

const SUMS = 501;

/** @type {import("../run.mjs").Case} */
export async function measure(setting) {
  const { size: runs = 5 } = setting;
  const workloads = JSON.parse(readFileSync(join(import.meta.dirname, "../js-workloads.json"), "utf8"));
  const sum = await timeScripts(setting, { "1+1": "1+1" }, SUMS);
  const timings = await timeScripts(setting, workloads, runs);

  /** @type {(name: string, both: typeof timings, target?: Target) => Cell[]} */
  const row = (name, { ours, theirs }, target) => {
    return [name, ours[name].ms, theirs?.[name].ms, ...ratio(ours[name].ms, theirs?.[name].ms, target)];
  };
  const names = Object.keys(workloads);
  const ratios = names.map((name) => Number(timings.ours[name].ms) / Number(timings.theirs?.[name].ms));
  const logs = ratios.reduce((total, it) => total + Math.log(it), 0);
  const [mean, worst] = Number.isNaN(logs) ? [] : [Math.exp(logs / ratios.length), Math.max(...ratios)];
  return [
    `Each run has a fresh interpreter. The median of ${SUMS} runs for \`1+1\`, and of ${runs} for the rest.`,
    table(
      ["", "Calzone, ms", "QuickJS, ms", "Ratio", "Target", "Met"],
      [
        row("1+1", sum, under(1)),
        ...names.map((name) => row(name, timings)),
        ["Geometric mean of the workloads", "", "", mean, ...verdict(mean, atMost(4))],
        ["The worst of them", "", "", worst, ...verdict(worst, atMost(8))],
      ],
    ),
    ...failures(sum),
    ...failures(timings),
  ];
}
