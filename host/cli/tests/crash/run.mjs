#!/usr/bin/env node
// Kills the real binary again and again in the middle of its work, and checks from the outside that no effect ran
// twice or unapproved, that nothing acknowledged was lost, and that every run ended or waits in Action.
//
//   node run.mjs [--kills N] [--seed S] [--binary PATH] [--probe PATH]
//   CALZONE_CACHE=FOLDER      shares compiled guests with other runs
//
// The seed fixes the plans, the decisions and the moments of the kills. How threads interleave is up to the system,
// so a failure may take several runs to come back. Its folder is kept, with the witness's log and the test's record.
import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Trial } from "./trial.mjs";

const MOST_SHOWN = 50;

/** @type {(path: string) => string} */
const built = (path) => fileURLToPath(new URL(`../../../../target/${path}`, import.meta.url));

function options() {
  const { values } = parseArgs({
    options: {
      kills: { type: "string", default: "25" },
      seed: { type: "string", default: "1" },
      binary: { type: "string", default: built("release/calzone") },
      probe: { type: "string", default: built("guests/wasm32-wasip2/release/probe.wasm") },
    },
  });
  if (!/^[1-9]\d*$/.test(values.kills)) throw new Error("--kills takes a whole number from 1.");
  const [binary, probe] = [resolve(values.binary), resolve(values.probe)];
  if (!existsSync(binary)) throw new Error(`There is no ${binary}. Run cargo build --release, or give --binary.`);
  if (!existsSync(probe)) throw new Error(`There is no ${probe}. Run cargo test, or give --probe.`);
  return { kills: Number(values.kills), seed: values.seed, binary, probe };
}

let given;
try {
  given = options();
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exit(2);
}

const root = realpathSync(mkdtempSync(join(tmpdir(), "calzone-crash-")));
const trial = new Trial({ ...given, root });
process.on("exit", () => trial.abandon());
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const { lines, violations } = await trial.run();
console.log([`Seed ${given.seed}, ${Math.round(performance.now() / 1000)} s`, ...lines].join("\n"));
if (violations.length) {
  writeFileSync(join(root, "record.json"), JSON.stringify(trial.record));
  writeFileSync(join(root, "violations.txt"), `${violations.join("\n")}\n`);
  for (const violation of violations.slice(0, MOST_SHOWN)) console.error(violation.slice(0, 1000));
  console.error(`Violations with seed ${given.seed}: ${violations.length}. The evidence is in ${root}.`);
} else {
  rmSync(root, { recursive: true });
  console.log("No violations.");
}
// The witness and the model still listen.
process.exit(violations.length ? 1 : 0);
