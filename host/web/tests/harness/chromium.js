import { existsSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";

export { chromium } from "@playwright/test";

/** @returns {string} */
export function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = (env.PATH ?? "").split(":").flatMap((folder) => names.map((name) => join(folder, name)));
  const found = env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("There is no Chromium on the PATH. Install it, or set CHROMIUM to its path.");
  return found;
}
