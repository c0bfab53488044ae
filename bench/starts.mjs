// How long programs take to be ready, and what they hold once idle.
import { setTimeout } from "node:timers/promises";
import { quantile } from "./figures.mjs";
import { serveCalzone } from "./servers.mjs";
import { megabytes } from "./usage.mjs";

/** @typedef {() => Promise<{ pid: number, stop: () => Promise<unknown> }>} Start Ends when the program is ready. */

/**
 * Calzone is ready once it has answered with the first page of the inbox.
 * @param {string} model
 * @param {string} folder
 */
export async function readyCalzone(model, folder) {
  const calzone = await serveCalzone(model, folder);
  await calzone.api("threads");
  return calzone;
}

/**
 * The median of each one's times from the spawn, in milliseconds. They take turns.
 * @param {Start[]} starts
 * @param {number} turns
 */
export async function startTimes(starts, turns) {
  const times = starts.map(() => /** @type {number[]} */ ([]));
  for (let turn = 0; turn < turns; turn++) {
    for (const [index, start] of starts.entries()) {
      const began = performance.now();
      const { stop } = await start();
      times[index].push(performance.now() - began);
      await stop();
    }
  }
  return times.map((figures) => quantile(figures, 0.5));
}

/**
 * The median of each one's resident memory after a rest, in megabytes.
 * @param {Start[]} starts
 * @param {number} turns
 * @param {number} seconds
 */
export async function idleMemory(starts, turns, seconds) {
  const sizes = starts.map(() => /** @type {number[]} */ ([]));
  for (let turn = 0; turn < turns; turn++) {
    const programs = [];
    for (const start of starts) programs.push(await start());
    await setTimeout(seconds * 1000);
    programs.forEach(({ pid }, index) => sizes[index].push(megabytes(pid, "VmRSS")));
    await Promise.all(programs.map(({ stop }) => stop()));
  }
  return sizes.map((figures) => quantile(figures, 0.5));
}
