import { existsSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";

export { chromium } from "@playwright/test";

export const WHOLE_BROWSERS = ["chromium", "chromium-browser", "google-chrome"];

/**
 * The headless shell comes first, since it opens a page with far less work.
 * @param {string[]} names
 * @returns {string}
 */
export function findChromium(names = ["chromium-headless-shell", ...WHOLE_BROWSERS]) {
  const onPath = names.flatMap((name) => (env.PATH ?? "").split(":").map((folder) => join(folder, name)));
  const found = env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("There is no Chromium on the PATH. Install it, or set CHROMIUM to its path.");
  return found;
}
