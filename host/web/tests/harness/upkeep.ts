/** What time, other programs and bad luck do to a data folder. */

import { expect } from "@playwright/test";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gate } from "./model";

const CONNECT = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1], timeout=60, isolation_level=None)";

const database = (calzone) => join(calzone.env.CALZONE_HOME, "calzone.sqlite");

/** Has a thread last move this many days earlier. */
export function age(calzone, id, days) {
  const sql = `UPDATE threads SET updated_at = updated_at - ${days * 86_400_000} WHERE id = ?`;
  execFileSync("python3", ["-c", `${CONNECT}; db.execute("${sql}", sys.argv[2:])`, database(calzone), id]);
}

/** Starts a run, and holds the database's lock as it ends. The lock goes with `release`, or with this process. */
export async function lockUnderRun(calzone, prompt, answer) {
  const [finish, asked] = [gate(), calzone.model.requests.length];
  const id = await calzone.ask(prompt, [[finish, answer]], "running");
  await expect.poll(() => calzone.model.requests.length).toBe(asked + 1);
  const hold = `${CONNECT}; db.execute("BEGIN IMMEDIATE"); print(flush=True); sys.stdin.read()`;
  const holder = spawn("python3", ["-c", hold, database(calzone)], { stdio: ["pipe", "pipe", "inherit"] });
  await once(holder.stdout, "readable");
  finish.open();
  return { id, release: () => holder.stdin.end() };
}

/** The log of an earlier day, oldest line first and a second apart. */
export function writeOldLog(calzone, lines) {
  const timestamp = (at) => new Date(Date.now() - 86_400_000 - (lines.length - at) * 1000).toISOString();
  const text = lines.map((line, at) => `${JSON.stringify({ timestamp: timestamp(at), level: "INFO", ...line })}\n`);
  calzone.write(`.calzone/logs/calzone.${timestamp(0).slice(0, 10)}.jsonl`, text.join(""));
}

/** What the browser saves when this is pressed. */
export async function download(page, control) {
  const [saved] = await Promise.all([page.waitForEvent("download"), control.click()]);
  const path = await saved.path();
  return { name: saved.suggestedFilename(), path, bytes: readFileSync(path) };
}

export async function exportAs(page, format) {
  await page.getByRole("button", { name: "Thread options" }).click();
  return download(page, page.getByRole("menuitem", { name: `Export as ${format}` }));
}

/** Downloads a backup while these prompts are under way, restores it, and signs in again. Gives their threads. */
export async function restoreUnderway(page, calzone, prompts) {
  const ids = [];
  for (const prompt of prompts) {
    const asked = calzone.model.requests.length;
    ids.push(await calzone.ask(prompt, [[gate()]], "running"));
    await expect.poll(() => calzone.model.requests.length).toBe(asked + 1);
  }
  await page.goto(`${calzone.url}/settings/storage`);
  const { name, path } = await download(page, page.getByRole("link", { name: "Download a backup" }));
  expect(name).toMatch(/^calzone-.*\.tar\.gz$/);
  await calzone.kill();
  await calzone.run("restore", path, "--replace");
  await calzone.serve();
  await page.goto(await calzone.link());
  await page.waitForURL("**/all");
  return ids;
}

/** As many wrong links as it takes for the server to stop looking at them. */
export async function failSignIns(calzone) {
  let guess = 0;
  const init = () => ({ method: "POST", headers: { connection: "close" }, body: `{"code": "${guess++}"}` });
  await expect.poll(async () => (await fetch(`${calzone.url}/session`, init())).status, { intervals: [1] }).toBe(429);
}
