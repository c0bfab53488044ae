// The event loop of a skill, whose only source of events is the host's `next`.
//
// Replay depends on one invariant: a result is taken only once nothing else can run. The skill's calls are then
// decided by the order of the results alone, and the journal keeps that order.
import { next, start } from "calzone:plugin/calls";
import { Failure } from "./failure.js";
import { idle } from "./globals.js";
import { fromHost, toJson } from "./output.js";

/** @import { WithFiles } from "./output.js" */

export class SkillLoop {
  /** @type {Map<number, { resolve: (result: WithFiles<any>) => void, reject: (failure: Failure) => void }>} */
  #open = new Map();
  /** @type {{ value: unknown } | { error: unknown } | undefined} */
  #end;

  /**
   * Starts a call at once.
   * @param {string} tool
   * @param {object} input
   * @returns {Promise<WithFiles<any>>}
   */
  start(tool, input) {
    const call = start(tool, toJson(input));
    return new Promise((resolve, reject) => this.#open.set(call, { resolve, reject }));
  }

  /**
   * Ends the skill with an error.
   * @param {unknown} error
   */
  fail(error) {
    this.#end ??= { error };
  }

  /**
   * Runs a skill to its end.
   * @param {() => Promise<unknown>} skill
   */
  async drive(skill) {
    skill().then(
      (value) => (this.#end ??= { value }),
      (error) => this.fail(error),
    );
    for (;;) {
      await idle();
      if (!this.#end) this.#receive();
      else if ("error" in this.#end) throw this.#end.error;
      else return this.#end.value;
    }
  }

  #receive() {
    const settled = next();
    if (!settled) throw new Failure("The skill waits for something that is not a call, so it would wait forever.");
    const { call, outcome } = settled;
    const waiting = this.#open.get(call);
    this.#open.delete(call);
    if (outcome.tag === "ok") waiting?.resolve(fromHost(outcome.val));
    else waiting?.reject(new Failure(outcome.val.message, outcome.val.kind));
  }
}
