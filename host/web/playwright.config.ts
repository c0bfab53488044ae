import { defineConfig } from "@playwright/test";
import { findChromium } from "./tests/harness/chromium.js";

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/harness/build.ts",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  // Far beyond what anything takes. They only keep a broken build from hanging.
  timeout: 600_000,
  expect: { timeout: 60_000 },
  snapshotPathTemplate: "src/api/{arg}{ext}",
  reporter: "list",
  use: {
    launchOptions: { executablePath: findChromium() },
    viewport: { width: 1360, height: 850 },
    locale: "en-GB",
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
  },
});
