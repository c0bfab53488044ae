/* exported timers */

/**
 * `setTimeout` and its kin. They keep their own order, and wait by one journaled `sleep` for the next that is due.
 * @param {Host} host
 */
function timers(host) {
  const calls = host.load("calls");
  const { now } = Date;

  /** @type {Map<number, { run: () => void, due: number, every?: number }>} */
  const waiting = new Map();
  /** The ids of the timers, by when they are due. @type {Map<number, { ids: number[], next: number }>} */
  const queues = new Map();
  /** When each open `sleep` ends, by its call. @type {Map<number, number>} */
  const sleeps = new Map();
  let lastId = 0;
  let reached = 0;
  const clock = () => Math.max(now(), reached);
  const began = clock();

  /** @type {(id: number, run: () => void, delay: number, every?: number) => number} */
  const schedule = (id, run, delay, every) => {
    // Results arrive only during a real wait, and a loop of timers may be polling for one.
    const due = clock() + Math.max(delay, calls.hasOpenCalls() ? 1 : 0);
    waiting.set(id, { run, due, every });
    if (!queues.has(due)) queues.set(due, { ids: [], next: 0 });
    queues.get(due)?.ids.push(id);
    return id;
  };

  /** @type {(callback: unknown, delay: unknown, values: unknown[], repeats: boolean) => number} */
  const set = (callback, delay, values, repeats) => {
    if (typeof callback !== "function") throw new TypeError("A timer takes a function");
    const ms = Math.max(Math.ceil(Number(delay)) || 0, repeats ? 1 : 0);
    return schedule(++lastId, () => callback(...values), ms, repeats ? ms : undefined);
  };

  /** The queue of the next timer, with its `next` at that one. */
  const earliest = () => {
    while (queues.size > 0) {
      let due = Infinity;
      queues.forEach((_, time) => (due = Math.min(due, time)));
      const queue = queues.get(due) ?? { ids: [], next: 0 };
      while (queue.next < queue.ids.length && !waiting.has(queue.ids[queue.next])) queue.next++;
      if (queue.next < queue.ids.length) return queue;
      queues.delete(due);
    }
  };

  calls.useTimers({
    isWaiting: () => waiting.size > 0,
    clear: () => [waiting, queues, sleeps].forEach((it) => it.clear()),

    runNext() {
      const queue = earliest();
      const id = queue?.ids[queue.next] ?? 0;
      const timer = waiting.get(id);
      if (!queue || !timer) return false;
      if (timer.due > clock()) {
        const isCovered = [...sleeps.values()].some((end) => end <= timer.due);
        if (!isCovered) sleeps.set(host.start("sleep", JSON.stringify({ ms: timer.due - clock() })), timer.due);
        return false;
      }
      queue.next++;
      if (timer.every) schedule(id, timer.run, timer.every, timer.every);
      else waiting.delete(id);
      timer.run();
      return true;
    },

    /** @type {Timers["wake"]} */
    wake(call, failure) {
      if (failure && sleeps.has(call)) throw new Error(`A timer could not wait: ${failure}`);
      reached = Math.max(reached, sleeps.get(call) ?? 0);
      sleeps.delete(call);
    },
  });

  /** @type {(id: unknown) => void} */
  const clear = (id) => void waiting.delete(Number(id));

  return {
    /** @type {(callback: unknown, delay?: unknown, ...values: unknown[]) => number} */
    setTimeout: (callback, delay, ...values) => set(callback, delay, values, false),
    /** @type {(callback: unknown, delay?: unknown, ...values: unknown[]) => number} */
    setInterval: (callback, delay, ...values) => set(callback, delay, values, true),
    /** @type {(callback: unknown, ...values: unknown[]) => number} */
    setImmediate: (callback, ...values) => set(callback, 0, values, false),
    clearTimeout: clear,
    clearInterval: clear,
    clearImmediate: clear,
    /** @type {(callback: () => void) => void} */
    queueMicrotask: (callback) => void Promise.resolve().then(() => callback()),
    performance: { now: () => clock() - began },
  };
}
