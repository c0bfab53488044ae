// How the API answers and other runs advance while guests spin, beside the same with none. The size is the guests.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { quantile, ratio, table, under, verdict } from "../figures.mjs";
import { GOOD_CALLS, LS, runThread, script, serveUnlimited, startThreads, until } from "../load.mjs";
import { serveModel } from "../servers.mjs";
import { cpuSeconds } from "../usage.mjs";

/** @typedef {import("../servers.mjs").Calzone} Calzone */

const SECONDS = 15;
const REQUEST_EVERY_MS = 10;
const BETWEEN_RUNS_MS = 100;
const STEPS = 5;

// The result of its call shows in the journal that the script has an interpreter and has come to its loop.
const SPIN = script({ calls: [["eval", { code: 'await tools.ls({ path: "/" }); for (;;);' }]] });
const STEPPER = script({ calls: [LS], pad: 1000, repeat: STEPS });
const SCRIPTER = script({ calls: [["eval", { code: "6 * 7" }]] });

/**
 * What became of each call that the thread has made so far.
 * @param {Calzone} calzone
 * @param {string} id
 */
async function callsOf({ api }, id) {
  /** @type {{ entries: { type: string, call?: number, tool?: string, outcome?: any }[] }} */
  const { entries } = await api(`threads/${id}/entries`);
  const outcomeOf = (/** @type {unknown} */ call) =>
    entries.find((it) => it.type === "result" && it.call === call)?.outcome;
  return entries.filter((it) => it.type === "call").map(({ call, tool }) => ({ tool, outcome: outcomeOf(call) }));
}

/**
 * How many of the threads are in the script's loop: past its call, and with no end to it.
 * @param {Calzone} calzone
 * @param {string[]} ids
 */
async function countSpinning(calzone, ids) {
  const threads = await Promise.all(ids.map((id) => callsOf(calzone, id)));
  return threads.filter(([outer, inner]) => outer && !outer.outcome && inner?.outcome?.ok).length;
}

/**
 * Requests go out by the clock, whether or not earlier ones were answered, so a stall counts for all that it delays.
 * @param {Calzone} calzone
 * @param {string} id A finished thread.
 */
async function timeRequests({ api }, id) {
  /** @type {["reads" | "writes", (count: number) => Promise<unknown>][]} */
  const requests = [
    ["reads", () => api("threads?limit=50")],
    ["writes", (count) => api(`threads/${id}`, { title: `Title ${count}` }, "PATCH")],
    ["reads", () => api(`threads/${id}/entries`)],
    ["writes", () => api("threads", { prompt: script() })],
  ];
  /** @type {Record<"reads" | "writes", number[]>} */
  const times = { reads: [], writes: [] };
  const began = performance.now();
  const answers = [];
  for (let count = 0; count * REQUEST_EVERY_MS < SECONDS * 1000; count++) {
    const early = began + count * REQUEST_EVERY_MS - performance.now();
    if (early > 0) await setTimeout(early);
    const [[kind, send], sent] = [requests[count % requests.length], performance.now()];
    answers.push(
      send(count).then(
        () => times[kind].push(performance.now() - sent),
        (error) => error,
      ),
    );
  }
  assert.ifError((await Promise.all(answers)).find((it) => it instanceof Error));
  return times;
}

/**
 * The time that each of a series of runs took, in milliseconds.
 * @param {() => Promise<unknown>} run
 */
async function timeRuns(run) {
  const times = [];
  for (const end = performance.now() + SECONDS * 1000; performance.now() < end; await setTimeout(BETWEEN_RUNS_MS)) {
    const began = performance.now();
    await run();
    times.push(performance.now() - began);
  }
  return times;
}

/** @param {Calzone} calzone */
async function runScript(calzone) {
  const id = await runThread(calzone, SCRIPTER, 1);
  assert.equal((await callsOf(calzone, id))[0].outcome.ok?.value.json, "42");
  return id;
}

/**
 * @param {Calzone} calzone
 * @param {string} id A finished thread.
 */
async function observe(calzone, id) {
  const [began, cpu, calls] = [performance.now(), cpuSeconds(calzone.pid), await calzone.metric(GOOD_CALLS)];
  const [{ reads, writes }, stepped, scripted] = await Promise.all([
    timeRequests(calzone, id),
    timeRuns(() => runThread(calzone, STEPPER, STEPS)),
    timeRuns(() => runScript(calzone)),
  ]);
  const cores = (1000 * (cpuSeconds(calzone.pid) - cpu)) / (performance.now() - began);
  assert.equal((await calzone.metric(GOOD_CALLS)) - calls, stepped.length * STEPS + scripted.length);
  return {
    "Reads and writes, 99th percentile, ms": quantile([...reads, ...writes], 0.99),
    "Reads, 99th percentile, ms": quantile(reads, 0.99),
    "Writes, 99th percentile, ms": quantile(writes, 0.99),
    "Reads and writes, median, ms": quantile([...reads, ...writes], 0.5),
    [`Runs of ${STEPS} steps that finished`]: stepped.length,
    [`A run of ${STEPS} steps, median, ms`]: quantile(stepped, 0.5),
    "Runs of a small script that finished": scripted.length,
    "A run of a small script, median, ms": quantile(scripted, 0.5),
    "Cores that the server used": cores,
  };
}

/** @type {import("../run.mjs").Case} */
export async function measure({ work, size: guests = 50 }) {
  const model = await serveModel();
  const calzone = await serveUnlimited(model.url, work, { env: { CALZONE_GUEST_CPU_SECONDS: "3600" } });
  // The first script waits for the interpreter to be compiled.
  const id = await runScript(calzone);
  const calm = Object.values(await observe(calzone, id));
  const spinners = await startThreads(calzone, Array(guests).fill(SPIN));
  await until("Guests that spin", guests, () => countSpinning(calzone, spinners));
  const busy = Object.entries(await observe(calzone, id));
  assert.equal(await countSpinning(calzone, spinners), guests);
  return [
    `For ${SECONDS} s, a request every ${REQUEST_EVERY_MS} ms reads the inbox or a journal, renames a thread or ` +
      `starts one, and two series of other runs go on. Before and after, the journals showed all ${guests} scripts ` +
      "unfinished, with only their loops left.",
    table(
      ["", `${guests} spinning`, "None", "Ratio", "Target", "Met"],
      busy.map(([name, figure], row) => {
        const target = row === 0 ? under(50) : undefined;
        return [name, figure, calm[row], ...ratio(figure, calm[row]), ...verdict(figure, target)];
      }),
    ),
  ];
}
