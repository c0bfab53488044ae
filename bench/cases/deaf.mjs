// Whether a client that never reads its events slows the runs or another client. The size is the threads of a round.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { Socket } from "node:net";
import { join } from "node:path";
import { atLeast, atMost, quantile, ratio, show, table } from "../figures.mjs";
import { GOOD_CALLS, checkThreads, runThreads, serveUnlimited, stepPrompts, until } from "../load.mjs";
import { AUTHORIZATION, serveModel } from "../servers.mjs";
import { megabytes } from "../usage.mjs";

const STEPS = 10;
const ROUNDS = 7;
const EVENTS = "/api/events?deltas=true";

/**
 * A client that reads its events, and counts the ends of runs among them.
 * @param {string} url
 */
async function listen(url) {
  // A stream that breaks shows in the count.
  const request = get(url + EVENTS, { headers: { authorization: AUTHORIZATION } }).on("error", () => {});
  const [response] = await once(request, "response");
  const heard = { bytes: 0, ends: 0 };
  let rest = "";
  response.setEncoding("latin1").on("data", (/** @type {string} */ chunk) => {
    const events = (rest + chunk).split("\n\n");
    rest = String(events.pop());
    heard.bytes += chunk.length;
    heard.ends += events.filter((event) => event.includes('"type":"run_ended"')).length;
  });
  return heard;
}

/**
 * A client that asks for the events and reads nothing.
 * @param {string} url
 */
async function ignore(url) {
  const { host, hostname, port } = new URL(url);
  const socket = new Socket().pause().connect(Number(port), hostname).unref();
  // A connection that breaks shows in its backlog.
  await once(
    socket.on("error", () => {}),
    "connect",
  );
  socket.write(`GET ${EVENTS} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: ${AUTHORIZATION}\r\n\r\n`);
  return socket;
}

/**
 * The bytes that the kernel holds for it: those that the server's end can't send, and those that it has not read.
 * @param {Socket} socket
 */
function backlog({ localPort, remotePort }) {
  const hex = (/** @type {string} */ field, /** @type {number} */ part) => parseInt(field.split(":")[part], 16);
  const lines = readFileSync("/proc/net/tcp", "utf8").trim().split("\n").slice(1);
  const ends = lines.map((line) => line.trim().split(/\s+/));
  /** @type {(from?: number, to?: number) => string} */
  const queues = (from, to) => ends.find((it) => hex(it[1], 1) === from && hex(it[2], 1) === to)?.[4] ?? "0:0";
  return { unsent: hex(queues(remotePort, localPort), 0), unread: hex(queues(localPort, remotePort), 1) };
}

/**
 * A server with a client that reads, and a way to run a round of threads on it.
 * @param {string} folder
 * @param {number} threads
 */
async function side(folder, threads) {
  const calzone = await serveUnlimited((await serveModel()).url, folder);
  const heard = await listen(calzone.url);
  let ended = 0;
  async function round() {
    const { ids, seconds } = await runThreads(calzone, stepPrompts({ threads, steps: STEPS }));
    ended += threads;
    await until("Ends of runs that the reading client heard", ended, () => heard.ends, 60);
    await checkThreads(calzone, ids, STEPS);
    assert.deepEqual([heard.ends, await calzone.metric(GOOD_CALLS)], [ended, ended * STEPS]);
    return (threads * STEPS) / seconds;
  }
  return { calzone, heard, round, rates: /** @type {number[]} */ ([]) };
}

/** @type {import("../run.mjs").Case} */
export async function measure({ work, size: threads = 200 }) {
  const sides = [await side(join(work, "deaf"), threads), await side(join(work, "plain"), threads)];
  const socket = await ignore(sides[0].calzone.url);
  // Its buffers are full once they hold far less than the other client has read.
  const isFull = () => {
    const { unsent, unread } = backlog(socket);
    assert.ok(unread > 0 && socket.bytesRead === 0, "The client is not connected, or has read.");
    return unsent > 0 && sides[0].heard.bytes > 1.5 * (unsent + unread);
  };
  do for (const { round } of sides) await round();
  while (!isFull());
  for (let turn = 0; turn < ROUNDS; turn++) {
    for (const { round, rates } of turn % 2 ? sides : sides.toReversed()) rates.push(await round());
  }
  assert.ok(isFull());
  const { unsent, unread } = backlog(socket);
  const rates = sides.map((it) => quantile(it.rates, 0.5));
  const memory = sides.map((it) => megabytes(it.calzone.pid, "VmRSS"));
  socket.destroy();
  return [
    `Two servers take turns at rounds of ${show(threads)} threads of ${STEPS} steps, each with a client that ` +
      `reads its events. One also has a client that never does. The median of ${ROUNDS} rounds, after its buffers ` +
      "were full.",
    table(
      ["", "With that client", "Without", "Ratio", "Target", "Met"],
      [
        ["Steps a second", ...rates, ...ratio(rates[0], rates[1], atLeast(0.9))],
        ["Resident memory at the end, MB", ...memory, ...ratio(memory[0], memory[1], atMost(1.1))],
        ["Ends of runs that the reading client heard, which is all", ...sides.map((it) => it.heard.ends)],
        ["Events that it read, MB", ...sides.map((it) => it.heard.bytes / 1e6)],
        ["Events stuck in the other's buffers, MB", (unsent + unread) / 1e6],
      ],
    ),
  ];
}
