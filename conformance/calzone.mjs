// The real binary in an empty data folder, with the scripted model.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** @typedef {(route: string, body?: object, method?: string) => Promise<any>} Api */

/** Calzone's own "no", which some scenarios are meant to bring about. */
export class Refusal extends Error {}

const binary = process.env.CALZONE_BINARY ?? join(import.meta.dirname, "../target/debug/calzone");
const home = mkdtempSync(join(tmpdir(), "calzone-conformance-"));
/** @type {import("node:child_process").ChildProcess[]} */
const children = [];

/**
 * Starts a server, and gives the address that ends its first line.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
async function serve(program, args, env) {
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  await once(child, "spawn");
  children.push(child);
  const lines = createInterface(child.stdout);
  const [line] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  if (!line) throw new Error(`${program} ended before it served.`);
  return String(line.split(" ").at(-1));
}

/** Gives Calzone's API and the model's address. */
export async function start() {
  const model = await serve(process.execPath, [join(import.meta.dirname, "../bench/scripted-model.mjs")], {});
  const url = await serve(binary, ["serve", "--port", "0", "--no-open"], {
    CALZONE_HOME: home,
    CALZONE_MODEL: "openai:scripted",
    OPENAI_BASE_URL: model,
    OLLAMA_HOST: new URL(model).origin,
  });
  const headers = { authorization: `Bearer ${readFileSync(join(home, "token"), "utf8").trim()}` };
  /** @type {Api} */
  const api = async (route, body, method = body ? "POST" : "GET") => {
    const response = await fetch(`${url}/api/${route}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Refusal(`${route}: ${await response.text()}`);
    return response.json();
  };
  return { api, model };
}

/** Their data is thrown away, so they need no time to end well. */
export async function stop() {
  await Promise.all(children.map((child) => child.kill("SIGKILL") && once(child, "exit")));
  rmSync(home, { recursive: true, force: true });
}
