import { readFileSync, writeFileSync } from "node:fs";
import { isBuiltin, SourceMap } from "node:module";
import { join, relative, resolve } from "node:path";
import { build } from "esbuild";
import { BUNDLE } from "../src/origins.js";

/** @import { Origins } from "../src/origins.js" */

// The globals come first, so that a dependency which keeps `setTimeout` or `fetch` for later keeps the SDK's.
const ENTRY = `
  import "./sdk/js/src/globals.js";
  import { guest } from "./sdk/js/src/guest.js";
  import origins from "calzone:origins";
  import * as exported from "./plugin.js";
  export const plugin = guest(exported, origins);
`;

/**
 * Joins plugin.js, its imports and the SDK into one module, since the engine knows nothing of node_modules.
 * @param {string} folder
 * @param {(name: string) => string} versioned
 * @returns {Promise<Origins>}
 */
export async function bundle(folder, versioned) {
  const outfile = join(folder, BUNDLE);
  await build({
    stdin: { contents: ENTRY, resolveDir: process.cwd(), sourcefile: "sdk/js/entry" },
    outfile,
    bundle: true,
    format: "esm",
    // Packages' builds for browsers are the ones that do without Node's modules.
    platform: "browser",
    target: "es2023",
    sourcemap: "external",
    sourcesContent: false,
    logLevel: "warning",
    plugins: [hostImports(versioned)],
  }).catch(() => {
    throw new Error("The plugin did not bundle. Fix the errors above and build again.");
  });
  const origins = originsOf(outfile, folder);
  writeFileSync(join(folder, "origins.js"), `export default ${JSON.stringify(origins)};`);
  return origins;
}

/**
 * @param {(name: string) => string} versioned
 * @returns {import("esbuild").Plugin}
 */
function hostImports(versioned) {
  return {
    name: "calzone",
    setup({ onResolve }) {
      onResolve({ filter: /^calzone:origins$/ }, () => ({ path: "./origins.js", external: true }));
      onResolve({ filter: /^(wasi|calzone):/ }, ({ path }) => ({ path: versioned(path), external: true }));
      onResolve({ filter: /^(node:|fs$|https?$)/ }, ({ path, importer }) => {
        if (!isBuiltin(path) || importer.includes("node_modules")) return undefined;
        return { errors: [{ text: `A plugin has none of Node's modules. "calzone" exports \`files\` and \`http\`.` }] };
      });
    },
  };
}

/**
 * Keeps the part of the source map that leads to the author's files.
 * @param {string} outfile
 * @param {string} folder
 */
function originsOf(outfile, folder) {
  const map = new SourceMap(JSON.parse(readFileSync(`${outfile}.map`, "utf8")));
  /** @type {Origins} */
  const origins = {};
  for (const [line, text] of readFileSync(outfile, "utf8").split("\n").entries()) {
    for (const { index: column } of text.matchAll(/\w+/g)) {
      const entry = map.findEntry(line, column);
      if (!("originalSource" in entry) || entry.generatedLine !== line) continue;
      if (/(^|\/)(node_modules|sdk\/js)\//.test(entry.originalSource)) break;
      const origin = `${relative(".", resolve(folder, entry.originalSource))}:${entry.originalLine + 1}`;
      const spans = (origins[line + 1] ??= []);
      if (spans.at(-1)?.[1] !== origin) spans.push([column + 1, origin]);
    }
  }
  return origins;
}
