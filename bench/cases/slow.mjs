// Time and memory, with many threads that wait for a slow model. The size is the threads.
import { contest } from "../contenders.mjs";
import { BESIDE_PEER, atLeast, cost, show, table } from "../figures.mjs";

const STEPS = 5;

/** @type {import("../run.mjs").Case} */
export async function measure(setting) {
  const { size: threads = 1000 } = setting;
  const { ours, theirs } = await contest(setting, { threads, steps: STEPS, delay_ms: 1000 });
  return [
    `${show(threads)} threads of ${STEPS} steps at once. The model takes 1 s for each step, and none for the reply.`,
    table(BESIDE_PEER, [
      cost("Wall time, s", ours.seconds, theirs?.seconds, atLeast(5)),
      cost("Peak memory, MB", ours.peak, theirs?.peak, atLeast(5)),
      cost("CPU time of the host, s", ours.cpu, theirs?.cpu),
      ["CPU time of the scripted model, s", ours.modelCpu, theirs?.modelCpu],
    ]),
  ];
}
