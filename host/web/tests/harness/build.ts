import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Builds the binary unless CALZONE_BINARY names one, and the test guests unless CALZONE_GUESTS names their folder. */
export default function build() {
  process.env.CALZONE_BINARY ||= buildBinary();
  process.env.CALZONE_GUESTS ||= buildGuests();
}

/** Into the folder that the Rust tests use, so that one build serves both. */
function buildGuests() {
  const root = fileURLToPath(new URL("../../../..", import.meta.url));
  const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version", "1"], { cwd: root });
  const guests = join(JSON.parse(String(metadata)).target_directory, "guests");
  execFileSync("cargo", ["build", "--locked", "--release", "--target", "wasm32-wasip2", "--target-dir", guests], {
    cwd: join(root, "plugins"),
    env: { ...process.env, RUSTFLAGS: undefined, RUSTC_WORKSPACE_WRAPPER: undefined },
    stdio: ["ignore", "inherit", "inherit"],
  });
  return join(guests, "wasm32-wasip2/release");
}

/** As `cargo test` builds it. `cargo build` would pick other features, and so compile much of it again. */
function buildBinary() {
  const command = ["test", "--no-run", "--locked", "--message-format=json-render-diagnostics"];
  const messages = execFileSync("cargo", command, {
    cwd: new URL("../../../..", import.meta.url),
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 1 << 28,
  });
  const artifacts = String(messages)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return artifacts.find((it) => it.executable && it.target.name === "calzone" && !it.profile.test).executable;
}
