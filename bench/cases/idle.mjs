// How soon each side is ready, and what it then holds. The size is the starts that are timed.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { BESIDE_PEER, atLeast, cost, table } from "../figures.mjs";
import { peerCommand, serve, serveModel } from "../servers.mjs";
import { idleMemory, readyCalzone, startTimes } from "../starts.mjs";

const RESTS = 3;
// Node gives memory back once it has been idle for about 8 s.
const REST_SECONDS = 12;

/** @type {import("../run.mjs").Case} */
export async function measure({ work, withPeer, size: turns = 11 }) {
  const model = await serveModel();
  const [ours, theirs] = ["calzone", "peer"].map((name) => mkdtempSync(join(work, name)));
  /** @type {import("../starts.mjs").Start[]} */
  const starts = [() => readyCalzone(model.url, ours)];
  if (withPeer) starts.push(() => serve(peerCommand("idle", model.url, theirs), {}));
  // This makes the databases and warms the file cache.
  await startTimes(starts, 1);
  const times = await startTimes(starts, turns);
  const memory = await idleMemory(starts, RESTS, REST_SECONDS);
  return [
    "Ready is from the spawn until Calzone has served the inbox, or the peer has built its agent and read its " +
      `database: the median of ${turns} starts in turns. Memory is resident, the median of ${RESTS}.`,
    table(BESIDE_PEER, [
      cost("Start to ready, ms", times[0], times[1], atLeast(10)),
      cost("Memory once ready, MB", memory[0].ready, memory[1]?.ready, atLeast(5)),
      cost(`Memory after ${REST_SECONDS} s, MB`, memory[0].rested, memory[1]?.rested, atLeast(5)),
      cost("That without mapped files, MB", memory[0].own, memory[1]?.own),
    ]),
  ];
}
