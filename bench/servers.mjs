// The servers that a benchmark runs against.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

/**
 * Starts a server, and gives the address that ends its first line.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
async function serve(program, args, env) {
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  await once(child, "spawn");
  const [line] = await once(createInterface(child.stdout), "line");
  const stop = () => child.kill() && once(child, "exit");
  return { url: String(line.split(" ").at(-1)), stop };
}

export function serveModel() {
  return serve(process.execPath, [join(import.meta.dirname, "scripted-model.mjs")], {});
}

/**
 * The release build.
 * @param {string} model The scripted model's address.
 * @param {string} folder The data folder.
 */
export async function serveCalzone(model, folder) {
  const env = {
    CALZONE_HOME: folder,
    CALZONE_TOKEN: "bench",
    CALZONE_MODEL: "openai:scripted",
    OPENAI_BASE_URL: model,
    OLLAMA_HOST: new URL(model).origin,
  };
  const binary = join(import.meta.dirname, "../target/release/calzone");
  const server = await serve(binary, ["serve", "--port", "0", "--no-open"], env);
  /** @type {(route: string, body?: object, method?: string) => Promise<any>} */
  const api = async (route, body, method = body ? "POST" : "GET") => {
    const request = { method, headers: { authorization: "Bearer bench" }, body: JSON.stringify(body) };
    const response = await fetch(`${server.url}/api/${route}`, request);
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    return response.json();
  };
  return { ...server, api };
}

/** @param {number} figure */
export function round(figure) {
  return Number(figure.toPrecision(3));
}

/**
 * @param {number[]} figures
 * @param {number} share 0.5 gives the median.
 */
export function quantile(figures, share) {
  return figures.toSorted((a, b) => a - b)[Math.floor(figures.length * share)];
}
