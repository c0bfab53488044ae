// Builds the project in the current folder into component.wasm.
import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { install } from "./build/install.mjs";
import { WORLD, writeWorld } from "./build/world.mjs";
import { BUNDLE, originOf } from "./src/origins.js";

/** @param {string} scratch */
async function build(scratch) {
  for (const needed of ["plugin.js", "package.json", "sdk/wit/plugin.wit"]) {
    if (!existsSync(needed)) {
      throw new Error(`There is no ${needed}. Build in the root of a project made by \`calzone plugin new\`.`);
    }
  }
  install();
  // These two can't be loaded before the install.
  const { bundle } = await import("./build/bundle.mjs");
  const { componentize } = await import("@bytecodealliance/componentize-js");

  const witPath = join(scratch, "wit");
  const origins = await bundle(scratch, writeWorld(witPath));
  // componentize-js mistakes a folder for one inside the current folder if its path merely begins the same.
  const output = join(process.cwd(), "component.wasm");
  process.chdir(scratch);
  const { component } = await componentize({
    sourcePath: join(scratch, BUNDLE),
    witPath,
    worldName: WORLD,
    disableFeatures: ["fetch-event"],
  }).catch((/** @type {Error} */ { message }) => {
    const origin = originOf(message, origins);
    const thrown = /^bundle\.js:\d+:\d+ (.*)/m.exec(message)?.[1] ?? message;
    throw new Error(`${thrown}${origin ? ` (${origin})` : ""}\nThe plugin did not load. Fix that and build again.`);
  });
  writeFileSync(output, component);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "calzone-build-")));
try {
  await build(scratch);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true });
}
