// How a long thread opens and scrolls in Chromium, beside one a hundredth its length. The size is its steps.
// Needs Chromium on the PATH.
/// <reference lib="dom" />
/* global document, requestAnimationFrame */
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { chromium, findChromium } from "../../host/web/tests/harness/chromium.js";
import { quantile, show, table } from "../figures.mjs";
import { serveCalzone, serveModel } from "../servers.mjs";

/** @typedef {Awaited<ReturnType<Awaited<ReturnType<typeof chromium.launch>>["newPage"]>>} Page */

const OPENINGS = 9;
const FRAMES = 600;
const PIXELS_PER_FRAME = 50;

/**
 * @param {import("../servers.mjs").Calzone} calzone
 * @param {number} repeat
 */
async function run({ api }, repeat) {
  const script = [{ calls: [["ls", { path: "/" }]], pad: 1000, repeat }, { say: "The end." }];
  const { id } = await api("threads", { prompt: `${repeat} steps\nSCRIPT ${JSON.stringify(script)}` });
  for (;;) {
    const { status, approvals, error, reply, spent } = await api(`threads/${id}`);
    if (error) throw new Error(error);
    if (status === "done") {
      assert.deepEqual([reply, spent.steps], ["The end.", repeat + 1]);
      return id;
    }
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

/**
 * @param {Page} page
 * @param {string} id
 */
async function view(page, id) {
  const times = [];
  // Each in a page that was just loaded, so that nothing of the thread is known.
  for (let i = 0; i < OPENINGS; i++) {
    await page.goto(new URL("/all", page.url()).href);
    await page.waitForSelector(`a[href$="${id}"]`);
    times.push(await page.evaluate(open, id));
  }
  const gaps = await page.evaluate(scroll, [FRAMES, PIXELS_PER_FRAME]);
  return {
    "Time to open, median, ms": quantile(times, 0.5),
    "Time to open, slowest, ms": Math.max(...times),
    "Frames a second": (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap),
    "Time between frames, 99th percentile, ms": quantile(gaps, 0.99),
  };
}

/** @type {import("../run.mjs").Case} */
export async function measure({ work, size: steps = 2000 }) {
  const calzone = await serveCalzone((await serveModel()).url, work);
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 850 } });
    const few = Math.ceil(steps / 100);
    const ids = [await run(calzone, steps), await run(calzone, few)];
    await page.goto((await calzone.api("links", {})).url);
    await page.waitForURL("**/all");
    const [long, short] = [Object.entries(await view(page, ids[0])), Object.values(await view(page, ids[1]))];
    const rows = long.map(([name, figure], row) => [name, figure, short[row], figure / short[row]]);
    return [
      `A thread in headless Chromium, opened ${OPENINGS} times and scrolled by ${PIXELS_PER_FRAME} pixels a frame.`,
      table(["", `${show(steps)} steps`, `${show(few)} steps`, "Ratio"], rows),
    ];
  } finally {
    await browser.close();
  }
}
