// How a page of a queue and a search answer in a large inbox, beside one a hundredth its size. The size is the threads.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { quantile, show, table } from "../figures.mjs";
import { until } from "../load.mjs";
import { serveCalzone, serveModel } from "../servers.mjs";

/** @typedef {import("../servers.mjs").Calzone} Calzone */

const REPEATS = 40;
const COMMON = "the of and to a in is that it for on with as this they their there then these report invoice".split(
  " ",
);
const SYLLABLES = "con pro re de in ta mi lo ver sen tion al ing ex pa ru".split(" ");
const VOCABULARY = 60_000;

let seed = 1;

function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

/**
 * Four neighbours in rank are the forms of one stem.
 * @param {number} rank
 */
function word(rank) {
  const stem = [...(rank >> 2).toString(16)].map((digit) => SYLLABLES[parseInt(digit, 16)]).join("");
  return COMMON[rank] ?? `${stem}k${["", "s", "ed", "ing"][rank % 4]}`;
}

/**
 * Words by Zipf's law, as in prose, and a little Chinese.
 * @param {number} count
 */
function prose(count) {
  const any = () => (random() < 0.01 ? "明天的会议" : word(Math.floor(VOCABULARY ** random()) - 1));
  return Array.from({ length: count }, any).join(" ");
}

/** @param {string} text */
const search = (text) => `q=${encodeURIComponent(text)}`;

/** @type {(folder: string, last: string) => Record<string, string>} */
const requests = (folder, last) => ({
  All: "",
  "All, a page near its end": `cursor=${last}`,
  Unread: "queue=unread",
  Action: "queue=action",
  "A folder": `folder=${folder}`,
  "Search: a rare word": search(word(20_000)),
  "Search: a common word": search("invoice"),
  "Search: the commonest word": search("the"),
  "Search: the start of many words": search("pro"),
  "Search: the start of a few words": search("reprode"),
  "Search: a common and a rare word": search(`the ${word(20_000)}`),
  "Search: three words": search(`report ${word(300)} ${word(900)}`),
  "Search: words that seldom meet": search(`${word(1000)} ${word(1200)} ${word(1400)}`),
  "Search: common words, few threads": search(`the of ${word(3000)}`),
  "Search: a passage of common words": search('"report of the invoice"'),
  "Search: Chinese": search("会议"),
  "Search: nothing found": search("the zeppelin"),
  "Search in Unread": `queue=unread&${search("invoice")}`,
  "Search in Action": `queue=action&${search("the")}`,
});

/**
 * A tenth of the threads wait in Action, a tenth are in the folder, and the rest are unread.
 * @param {Calzone} calzone
 * @param {number} total
 * @param {string} folder
 */
async function fill({ api, metric }, total, folder) {
  let made = (await api("inbox")).all;
  async function worker() {
    while (made < total) {
      const kind = made++ % 10;
      const turn = { say: prose(150), calls: kind === 0 ? [["ask_user", { question: prose(12) }]] : undefined };
      const { id } = await api("threads", { prompt: `${prose(20)}\nSCRIPT ${JSON.stringify([turn])}` });
      while (kind < 2 && (await api(`threads/${id}`)).status === "running") await setTimeout(10);
      if (kind === 1) await api(`threads/${id}`, { folder, unread: false }, "PATCH");
    }
  }
  await Promise.all(Array.from({ length: 32 }, worker));
  const [waiting, filed] = [Math.ceil(total / 10), Math.ceil((total - 1) / 10)];
  await until("Threads that are done", total - waiting, () => metric('threads{status="done"}'));
  const { all, action } = await api("inbox");
  assert.deepEqual([all, action, (await api(`threads?folder=${folder}`)).total], [total, waiting, filed]);
}

/**
 * @param {Calzone} calzone
 * @param {Record<string, string>} queries
 */
async function ask({ api }, queries) {
  const figures = [];
  for (const query of Object.values(queries)) {
    const times = [];
    let total = 0;
    for (let i = 0; i < REPEATS; i++) {
      const began = performance.now();
      ({ total } = await api(`threads?limit=50&${query}`));
      times.push(performance.now() - began);
    }
    figures.push({ total, median: quantile(times, 0.5), p95: quantile(times, 0.95) });
  }
  return figures;
}

/** @type {import("../run.mjs").Case} */
export async function measure({ work, size: threads = 50_000 }) {
  const calzone = await serveCalzone((await serveModel()).url, work);
  const { id: folder } = await calzone.api("folders", { name: "Filed" });
  const few = Math.ceil(threads / 100);
  await fill(calzone, few, folder);
  const queries = requests(folder, (await calzone.api(`threads?limit=${Math.ceil(threads / 200)}`)).next);
  const small = await ask(calzone, queries);
  await fill(calzone, threads, folder);
  const rows = (await ask(calzone, queries)).map(({ total, median, p95 }, row) => {
    return [Object.keys(queries)[row], total, median, p95, small[row].median, median / small[row].median];
  });
  return [
    `A page of 50 among ${show(threads)} threads, asked for ${REPEATS} times, beside the same among ${show(few)}.`,
    table(["", "Threads", "Median, ms", "95th percentile, ms", "Small inbox, ms", "Ratio"], rows),
  ];
}
