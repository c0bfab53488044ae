// The `plugin` interface of plugin.wit. The module's top level runs once, at build time, and every call starts from
// a snapshot of that.
import { Context } from "./context.js";
import { Export } from "./exports.js";
import { Failure } from "./failure.js";
import { journalTimers } from "./globals.js";
import { SkillLoop } from "./loop.js";
import { originOf } from "./origins.js";
import { toHost } from "./output.js";
import { read } from "./schema.js";

/** @import { Origins } from "./origins.js" */

/**
 * @param {Record<string, unknown>} exported What plugin.js exports.
 * @param {Origins} origins
 */
export function guest(exported, origins) {
  if (exported.default instanceof Export) throw new TypeError("A default export has no name. Use `export const`.");
  const all = Object.entries(exported).flatMap(([name, value]) => (value instanceof Export ? [{ name, value }] : []));
  if (all.length === 0) throw new TypeError("plugin.js exports nothing that tool() or skill() made.");

  /** @param {Export["role"]} role */
  const described = (role) =>
    all.filter(({ value }) => value.role === role).map(({ name, value }) => ({ name, ...value.description }));

  /**
   * @param {Export["role"]} role
   * @param {string} name
   * @param {string} json
   * @param {(run: Export["run"], input: unknown) => unknown} perform
   */
  async function answer(role, name, json, perform) {
    try {
      const found = exported[name];
      if (!(found instanceof Export) || found.role !== role) {
        throw new Failure(`This plugin has no ${name}.`, "not-found");
      }
      return toHost(await perform(found.run, read(found.input, JSON.parse(json), "arguments")));
    } catch (error) {
      // The bindings return a thrown record as the error case, and trap on an Error.
      throw failureOf(error, origins);
    }
  }

  return {
    describe: () => JSON.stringify({ tools: described("tool"), skills: described("skill") }),

    /** @type {(name: string, json: string) => Promise<unknown>} */
    callTool: (name, json) => answer("tool", name, json, (run, input) => run(input)),

    /** @type {(name: string, json: string) => Promise<unknown>} */
    runSkill: (name, json) =>
      answer("skill", name, json, (run, input) => {
        const loop = new SkillLoop();
        journalTimers(loop);
        return loop.drive(async () => run(new Context(loop), input));
      }),
  };
}

/**
 * Unlike `instanceof`, this holds for errors from the bindings' realm too.
 * @param {unknown} thrown
 * @returns {thrown is Error}
 */
const isError = (thrown) => typeof thrown === "object" && thrown !== null && "stack" in thrown;

/**
 * @param {unknown} error
 * @param {Origins} origins
 */
function failureOf(error, origins) {
  if (error instanceof Failure) return { kind: error.kind, message: error.message };
  if (!isError(error)) {
    return { kind: "failed", message: typeof error === "object" ? JSON.stringify(error) : String(error) };
  }
  const origin = originOf(error.stack ?? "", origins);
  return { kind: "failed", message: `${error.name}: ${error.message}${origin ? ` (${origin})` : ""}` };
}
