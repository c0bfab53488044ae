// Replaces the globals whose built-in forms don't suit a guest. This runs before any of the author's modules.
import { fetch } from "./fetch.js";

/**
 * @import { SkillLoop } from "./loop.js"
 * @typedef {(callback: (...rest: unknown[]) => void, ms?: number, ...rest: unknown[]) => unknown} SetTimer
 * @typedef {{ setTimeout: SetTimer, setInterval: SetTimer, clearTimeout: (id: any) => void }} Timers
 */

/** @type {Timers} */
const engine = { setTimeout, setInterval, clearTimeout };
let timers = engine;

/** @type {Timers} */
const current = {
  setTimeout: (...all) => timers.setTimeout.call(globalThis, ...all),
  setInterval: (...all) => timers.setInterval.call(globalThis, ...all),
  clearTimeout: (id) => timers.clearTimeout.call(globalThis, id),
};
Object.assign(globalThis, current, { clearInterval: current.clearTimeout, fetch });

/** Resolves once every pending promise job has run. A timer that is already due costs no call. */
export const idle = () => new Promise((resolve) => engine.setTimeout.call(globalThis, resolve, 0));

/**
 * Makes each timer a `sleep` call, so that it takes its turn among the other results.
 * @param {SkillLoop} loop
 */
export function journalTimers(loop) {
  /** @type {Set<number>} */
  const live = new Set();
  let last = 0;

  /** @type {(repeats: boolean) => SetTimer} */
  const setter =
    (repeats) =>
    (callback, ms = 0, ...rest) => {
      const id = ++last;
      live.add(id);
      const wait = async () => {
        do {
          await loop.start("sleep", { ms: Math.max(0, Math.ceil(ms) || 0) });
          if (live.has(id)) callback(...rest);
        } while (repeats && live.has(id));
      };
      wait().catch((error) => loop.fail(error));
      return id;
    };

  timers = { setTimeout: setter(false), setInterval: setter(true), clearTimeout: (id) => live.delete(id) };
}
