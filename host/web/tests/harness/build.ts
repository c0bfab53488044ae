import { execFileSync } from "node:child_process";

/** Builds the binary, page and all, unless CALZONE_BINARY names one. */
export default function build() {
  if (process.env.CALZONE_BINARY) return;
  const messages = execFileSync("cargo", ["build", "--locked", "--message-format=json-render-diagnostics"], {
    cwd: new URL("../../../..", import.meta.url),
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 1 << 28,
  });
  const artifacts = String(messages)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  process.env.CALZONE_BINARY = artifacts.find((it) => it.executable && it.target.name === "calzone").executable;
}
