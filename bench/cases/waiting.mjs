// What threads that wait in Action add to a start and to idle memory. The size is the threads.
import assert from "node:assert/strict";
import { join } from "node:path";
import { atMost, ratio, show, table } from "../figures.mjs";
import { checkThreads, script, serveUnlimited, startThreads, until } from "../load.mjs";
import { serveModel } from "../servers.mjs";
import { idleMemory, readyCalzone, startTimes } from "../starts.mjs";
import { megabytes } from "../usage.mjs";

const BATCH = 500;
const STARTS = 41;
const RESTS = 5;
const REST_SECONDS = 3;

/** @param {number} tag */
const prompt = (tag) => script({ calls: [["ask_user", { question: `Shall I send invoice ${tag}?` }]] });

/** @type {import("../run.mjs").Case} */
export async function measure({ work, size: threads = 100_000 }) {
  const model = await serveModel();
  const [empty, full] = ["empty", "full"].map((name) => join(work, name));
  await (await serveUnlimited(model.url, empty)).stop();
  const maker = await serveUnlimited(model.url, full);
  /** @type {string[]} */
  const ids = [];
  while (ids.length < threads) {
    const prompts = Array.from({ length: Math.min(BATCH, threads - ids.length) }, (_, i) => prompt(ids.length + i));
    ids.push(...(await startThreads(maker, prompts)));
    await until("Threads in Action", ids.length, async () => (await maker.api("inbox")).action);
  }
  const afterMaking = megabytes(maker.pid, "VmRSS");
  await maker.stop();

  const starts = [full, empty].map((folder) => () => readyCalzone(model.url, folder));
  const times = await startTimes(starts, STARTS);
  const memory = (await idleMemory(starts, RESTS, REST_SECONDS)).map((it) => it.rested);

  const calzone = await readyCalzone(model.url, full);
  assert.equal(await calzone.metric('threads{status="waiting"}'), threads);
  assert.equal((await model.stats()).requests, threads);
  const [question] = (await calzone.api(`threads/${ids[0]}`)).approvals;
  await calzone.api(`approvals/${question.id}`, { decision: "respond", message: "Yes." });
  await until("Answered threads that are done", 1, () => calzone.metric('threads{status="done"}'), 30);
  await checkThreads(calzone, [ids[0]], 1);
  return [
    `Each thread was made through the API and has asked a question. The median of ${STARTS} starts in turns, and ` +
      `of the resident memory ${REST_SECONDS} s after ${RESTS} more. The oldest thread was then answered, and ` +
      "finished.",
    table(
      ["", `${show(threads)} waiting`, "Empty inbox", "Ratio", "Target", "Met"],
      [
        ["Start to ready, ms", ...times, ...ratio(times[0], times[1], atMost(1.2))],
        ["Idle memory, MB", ...memory, ...ratio(memory[0], memory[1], atMost(1.2))],
        ["Memory of the server that made them, before its stop, MB", afterMaking],
      ],
    ),
  ];
}
