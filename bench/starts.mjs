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
 * The medians of each one's memory, in megabytes: resident once ready and after a rest, and then without mapped files.
 * @param {Start[]} starts
 * @param {number} turns
 * @param {number} seconds
 */
export async function idleMemory(starts, turns, seconds) {
  const sizes = starts.map(() => /** @type {number[][]} */ ([]));
  for (let turn = 0; turn < turns; turn++) {
    const programs = [];
    for (const start of starts) {
      const program = await start();
      programs.push({ ...program, ready: megabytes(program.pid, "VmRSS") });
    }
    await setTimeout(seconds * 1000);
    programs.forEach(({ pid, ready }, index) =>
      sizes[index].push([ready, megabytes(pid, "VmRSS"), megabytes(pid, "RssAnon")]),
    );
    await Promise.all(programs.map(({ stop }) => stop()));
  }
  return sizes.map((rows) => {
    const [ready, rested, own] = [0, 1, 2].map((column) =>
      quantile(
        rows.map((row) => row[column]),
        0.5,
      ),
    );
    return { ready, rested, own };
  });
}
