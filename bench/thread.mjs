#!/usr/bin/env node
// How a long thread opens and scrolls in Chromium, beside one a hundredth its length, in one run.
//
//   node thread.mjs [STEPS]      by default 2,000
//
// Needs `cargo build --release`, and Chromium on the PATH.
/// <reference lib="dom" />
/* global document, requestAnimationFrame */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium, findChromium } from "../host/web/tests/harness/chromium.js";
import { quantile, round, serveCalzone, serveModel } from "./servers.mjs";

const [steps = 2000] = process.argv.slice(2).map(Number);
const OPENINGS = 9;
const FRAMES = 600;
const PIXELS_PER_FRAME = 50;

const work = mkdtempSync(join(tmpdir(), "calzone-bench-"));
const model = await serveModel();
const { api, stop } = await serveCalzone(model.url, work);
const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1360, height: 850 } });

/** @param {number} repeat */
async function run(repeat) {
  const script = [{ calls: [["ls", { path: "/" }]], pad: 1000, repeat }, { say: "The end." }];
  const { id } = await api("threads", { prompt: `${repeat} steps\nSCRIPT ${JSON.stringify(script)}` });
  for (;;) {
    const { status, approvals, error } = await api(`threads/${id}`);
    if (error) throw new Error(error);
    if (status === "done") return id;
    for (const budget of approvals) await api(`approvals/${budget.id}`, { decision: "approve" });
    await setTimeout(200);
  }
}

/**
 * In the page: the time from a click on the row to the frame after the one that shows the reply.
 * @param {string} id
 */
async function open(id) {
  const frame = () => new Promise(requestAnimationFrame);
  const isShown = (/** @type {Element} */ it) =>
    it.textContent === "The end." && it.getBoundingClientRect().bottom < 850;
  const began = performance.now();
  /** @type {HTMLElement} */ (document.querySelector(`a[href$="${id}"]`)).click();
  while (![...document.querySelectorAll(".markdown")].some(isShown)) await frame();
  await frame();
  return performance.now() - began;
}

/**
 * In the page: the gaps between frames while the thread scrolls up, and back down once it is at the top.
 * @param {number[]} settings
 */
async function scroll([frames, pixels]) {
  const box = /** @type {HTMLElement} */ (document.querySelector(".transcript"));
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame), by = -pixels; gaps.length < frames;) {
    const before = box.scrollTop;
    box.scrollTop += by;
    if (box.scrollTop === before) by = -by;
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}

/** @param {string} id */
async function measure(id) {
  const times = [];
  // Each in a page that was just loaded, so that nothing of the thread is known.
  for (let i = 0; i < OPENINGS; i++) {
    await page.goto(new URL("/all", page.url()).href);
    await page.waitForSelector(`a[href$="${id}"]`);
    times.push(await page.evaluate(open, id));
  }
  const gaps = await page.evaluate(scroll, [FRAMES, PIXELS_PER_FRAME]);
  return {
    "ms to open (median)": quantile(times, 0.5),
    "ms to open (slowest)": Math.max(...times),
    "frames a second": (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap),
    "ms between frames (p99)": quantile(gaps, 0.99),
  };
}

try {
  const ids = [await run(steps), await run(steps / 100)];
  await page.goto((await api("links", {})).url);
  await page.waitForURL("**/all");
  const [long, short] = [Object.entries(await measure(ids[0])), Object.values(await measure(ids[1]))];
  const rows = long.map(([name, figure], row) => [
    name,
    { long: round(figure), short: round(short[row]), ratio: round(figure / short[row]) },
  ]);
  console.table(Object.fromEntries(rows));
} finally {
  await Promise.all([browser.close(), stop(), model.stop()]);
  rmSync(work, { recursive: true });
}
