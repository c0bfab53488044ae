// How much longer each script of `js-scaling.json` takes at ten times its N. The size is the runs of each.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { atMost, ratio, table, verdict } from "../figures.mjs";
import { failures, timeScripts } from "../interpreters.mjs";

// Linear work gives about 10, and quadratic about 100.
const TARGET = atMost(25);

/** @type {import("../run.mjs").Case} */
export async function measure(setting) {
  const { size: runs = 3 } = setting;
  /** @type {[string, { n: number, code: string }][]} */
  const scripts = Object.entries(JSON.parse(readFileSync(join(import.meta.dirname, "../js-scaling.json"), "utf8")));
  const sized = scripts.flatMap(([name, { n, code }]) =>
    [n, 10 * n].map((N) => [`${name} (${N})`, `const N = ${N};\n${code}`]),
  );
  const { ours, theirs } = await timeScripts(setting, Object.fromEntries(sized), runs);
  let met = 0;
  const rows = scripts.map(([name, { n }]) => {
    const [small, large] = [`${name} (${n})`, `${name} (${10 * n})`];
    const times = Number(ours[large].ms) / Number(ours[small].ms) || undefined;
    if (times && TARGET.isMet(times)) met++;
    const [peerTimes] = ratio(theirs?.[large].ms, theirs?.[small].ms);
    return [name, n, ours[small].ms, ours[large].ms, times, peerTimes, verdict(times, TARGET)[1]];
  });
  return [
    `The median of ${runs} fresh interpreters. The ratio is to be ${TARGET.words}, as ${met} of ${rows.length} are.`,
    table(["", "N", "At N, ms", "At 10 N, ms", "Ratio", "Ratio in QuickJS", "Met"], rows),
    ...failures({ ours, theirs }),
  ];
}
