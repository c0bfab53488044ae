/** The real binary, with a data folder, a scripted model and a place for folders, all its own. */

import { expect } from "@playwright/test";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { Model, usage } from "./model";

export class Calzone {
  model = new Model();
  root = realpathSync(mkdtempSync(join(tmpdir(), "inbox-")));
  binary = process.env.CALZONE_BINARY;
  variables = {};
  url = "";
  #server;

  /**
   * The providers point at the scripted model, so that no test can reach a real one. Anthropic has neither a key nor
   * an address, since either would set it up. A test that gives it a key must set ANTHROPIC_BASE_URL.
   */
  get env() {
    return {
      PATH: "/usr/bin:/bin",
      HOME: this.root,
      TMPDIR: this.root,
      CALZONE_HOME: join(this.root, ".calzone"),
      CALZONE_CACHE: join(dirname(this.binary), "../tmp/compiled"),
      CALZONE_MODEL: "openai:scripted",
      OPENAI_API_KEY: "key-of-the-test",
      OPENAI_BASE_URL: `${this.model.url}/v1`,
      OLLAMA_HOST: this.model.url,
      OPENROUTER_BASE_URL: `${this.model.url}/v1`,
      GOOGLE_GEMINI_BASE_URL: this.model.url,
      AWS_ENDPOINT_URL: this.model.url,
      AWS_EC2_METADATA_DISABLED: "true",
      ...this.variables,
    };
  }

  get token() {
    return readFileSync(join(this.root, ".calzone/token"), "utf8").trim();
  }

  /** On the same port as before. */
  async serve() {
    const port = this.url ? new URL(this.url).port : "0";
    this.#server = spawn(this.binary, ["serve", "--no-open", "--port", port], {
      env: this.env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const { value: line } = await createInterface(this.#server.stdout)[Symbol.asyncIterator]().next();
    this.url = line.split(" ").at(-1);
  }

  async kill() {
    if (this.#server.kill("SIGKILL")) await once(this.#server, "exit");
  }

  async remove() {
    await this.kill();
    this.model.stop();
    rmSync(this.root, { recursive: true, force: true });
  }

  async run(...args) {
    return (await promisify(execFile)(this.binary, args, { env: this.env })).stdout.trim();
  }

  link() {
    return this.run("open", "--no-open");
  }

  async api(route, body = undefined, method = body ? "POST" : "GET") {
    const headers = { authorization: `Bearer ${this.token}`, connection: "close" };
    const response = await fetch(`${this.url}/api${route}`, { method, headers, body: JSON.stringify(body) });
    const answer = await response.json();
    expect(response.status, JSON.stringify(answer)).toBe(200);
    return answer;
  }

  write(path, contents) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), contents);
  }

  read(path) {
    return readFileSync(join(this.root, path), "utf8");
  }

  /** Makes a folder of these files, and grants it for `read`, `write` or `ask`. */
  async grant(name, terms, files = {}) {
    mkdirSync(join(this.root, name), { recursive: true });
    for (const [path, contents] of Object.entries(files)) this.write(join(name, path), contents);
    await this.api("/grants", {
      path: join(this.root, name),
      access: terms === "read" ? "read" : "write",
      ask: terms === "ask",
    });
  }

  async until(id, status) {
    await expect.poll(async () => (await this.api(`/threads/${id}`)).status, { intervals: [20] }).toBe(status);
  }

  /** Starts a thread in which the model takes these turns, and waits until it has this status. */
  async ask(prompt, turns, status = "done") {
    this.model.script(...turns);
    const { id } = await this.api("/threads", { prompt });
    await this.until(id, status);
    return id;
  }

  /** Talks in a new thread until its context is nearly full, and then once more, which takes this summary. */
  async outgrowContext(summary) {
    await this.api("/prices", { model: "openai:scripted", window: 32_000 }, "PUT");
    const id = await this.ask("Plan the winter menu", [["Chestnuts and rye. ".repeat(3000), usage(1000, 15_000)]]);
    for (const turns of [
      [["Leeks and spelt. ".repeat(2500), usage(17_000, 13_000)]],
      [summary, ["Pears.", usage(9000, 5)]],
    ]) {
      this.model.script(...turns);
      await this.api(`/threads/${id}/messages`, { prompt: "What else?" });
      await this.until(id, "done");
    }
    return id;
  }
}
