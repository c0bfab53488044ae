import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const STAMP = "node_modules/.calzone-installed";
const MANIFESTS = ["package.json", "package-lock.json", "sdk/js/package.json"];

/** @type {(file: string) => string} */
const textOf = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** Brings node_modules up to date with the project's manifests. */
export function install() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new Error(`This is Node ${process.versions.node}. Install Node 20.19 or later and build again.`);
  }
  const manifests = () => MANIFESTS.map(textOf).join("");
  if (textOf(STAMP) === manifests()) return;
  console.error("Installing package.json into node_modules");
  // With install-links, npm would copy the SDK, and a plugin would be built from two copies of it.
  const options = ["--no-audit", "--no-fund", "--no-install-links", "--loglevel=error"];
  const { error, status } = spawnSync("npm", ["install", ...options], { stdio: ["ignore", "ignore", "inherit"] });
  if (error) throw new Error("npm is not on the PATH. Install it and build again.");
  if (status !== 0) throw new Error("npm failed. Check package.json and your connection, then build again.");
  if (!existsSync("node_modules/calzone")) {
    throw new Error('package.json lacks the SDK. Add "calzone": "file:sdk/js" to its dependencies.');
  }
  writeFileSync(STAMP, manifests());
}
