import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const WORLD = "js-guest";

/**
 * Writes the plugin's contract plus files and outgoing HTTP, at the versions of the project's WIT files.
 * @param {string} folder
 * @returns {(name: string) => string} Adds the version to an interface's name, such as `wasi:http/types`.
 */
export function writeWorld(folder) {
  cpSync("sdk/wit", folder, { recursive: true });
  const sources = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".wit"))
    .map((file) => readFileSync(join(folder, file), "utf8"))
    .join("\n");
  const versions = new Map([...sources.matchAll(/^package (\S+)@(\S+);/gm)].map(([, id, version]) => [id, version]));

  /** @param {string} name */
  function versioned(name) {
    const [id] = name.split("/");
    if (versions.has(id)) return `${name}@${versions.get(id)}`;
    throw new Error(`sdk/wit lacks ${id}. Copy sdk/ from a project made by \`calzone plugin new\`.`);
  }

  const imports = ["wasi:filesystem/preopens", "wasi:http/outgoing-handler"].map((id) => `import ${versioned(id)};`);
  writeFileSync(join(folder, "world.wit"), `world ${WORLD} { include plugin-guest; ${imports.join(" ")} }\n`);
  return versioned;
}
