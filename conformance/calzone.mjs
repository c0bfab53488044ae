// The real binary in an empty data folder, with the scripted model.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { killAll, serve, serveModel } from "../bench/servers.mjs";

/** @typedef {(route: string, body?: object, method?: string) => Promise<any>} Api */

/** Calzone's own "no", which some scenarios are meant to bring about. */
export class Refusal extends Error {}

const binary = resolve(process.env.CALZONE_BINARY ?? join(import.meta.dirname, "../target/debug/calzone"));
const home = mkdtempSync(join(tmpdir(), "calzone-conformance-"));

/** Gives Calzone's API and the model's address. */
export async function start() {
  const { url: model } = await serveModel();
  const { url } = await serve([binary, "serve", "--port", "0", "--no-open"], {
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
  await killAll();
  rmSync(home, { recursive: true, force: true });
}
