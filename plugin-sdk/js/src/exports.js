// How tools and skills are declared.
import { toJsonSchema, toZod } from "./schema.js";

/**
 * @import { Context } from "./context.js"
 * @import { Schema, Value } from "./schema.js"
 */

/** A tool or a skill. It gets its name by being exported from plugin.js. */
export class Export {
  /**
   * @param {"tool" | "skill"} role
   * @param {{ description: string, input?: Schema }} declaration
   * @param {Record<string, unknown>} defaults The role's other options.
   * @param {(...parameters: any[]) => unknown} run
   */
  constructor(role, declaration, defaults, run) {
    if (typeof declaration?.description !== "string" || typeof run !== "function") {
      throw new TypeError(`A ${role} is declared like this: ${role}({ description: "…" }, function).`);
    }
    const { description, input = {}, ...options } = declaration;
    const known = ["description", "input", ...Object.keys(defaults)];
    const unknown = Object.keys(options).find((key) => !known.includes(key));
    if (unknown) throw new TypeError(`A ${role} has no option ${unknown}. It has ${known.join(", ")}.`);
    this.role = role;
    this.run = run;
    this.input = toZod(input);
    const schema = toJsonSchema(this.input);
    if (schema.type !== "object") throw new TypeError("input must be an object, such as { name: z.string() }.");
    this.description = { description, schema, ...defaults, ...options };
  }
}

/**
 * Declares a tool: one step, in a fresh instance each time.
 * @template {Schema} [S={}]
 * @param {object} declaration
 * @param {string} declaration.description
 * @param {S} [declaration.input]
 * @param {"none" | "read" | "write"} [declaration.files] The most that it may do with files. By default it reads.
 * @param {boolean} [declaration.ask] Every call needs approval.
 * @param {boolean} [declaration.private] Only the plugin's own skills and the user may call it.
 * @param {(input: Value<S>) => unknown} run
 */
export function tool(declaration, run) {
  const declared = new Export("tool", declaration, { files: "read", ask: false, private: false }, run);
  if (!["none", "read", "write"].includes(declaration.files ?? "read")) {
    throw new TypeError('files must be "none", "read" or "write".');
  }
  return declared;
}

/**
 * Declares a skill: a workflow of calls, which the host replays after a pause.
 * @template {Schema} [S={}]
 * @param {{ description: string, input?: S }} declaration
 * @param {(cx: Context, input: Value<S>) => unknown} run
 */
export function skill(declaration, run) {
  return new Export("skill", declaration, {}, run);
}
