// The calls that a skill can make.
import { getSetting } from "calzone:plugin/calls";
import { read, toJsonSchema, toZod } from "./schema.js";

/**
 * @import { SkillLoop } from "./loop.js"
 * @import { Schema, Value } from "./schema.js"
 */

const MILLISECONDS = { ms: 1, seconds: 1000, minutes: 60_000, hours: 3_600_000, days: 86_400_000 };

/**
 * A skill's only way to an effect. Any call may wait for days, across restarts of the host.
 *
 * A call starts when it is made, not when it is awaited. One that fails rejects with a `Failure`.
 */
export class Context {
  #loop;

  /** @param {SkillLoop} loop */
  constructor(loop) {
    this.#loop = loop;
  }

  /**
   * Calls a tool by name. The plugin's own are `self__<tool>`.
   * @param {string} tool
   * @param {object} [input]
   * @returns {Promise<any>}
   */
  async call(tool, input) {
    return (await this.callWithFiles(tool, input)).value;
  }

  /**
   * Like `call`, for a tool that returns files beside its value.
   * @param {string} tool
   * @param {object} [input]
   */
  callWithFiles(tool, input = {}) {
    return this.#loop.start(tool, input);
  }

  /**
   * The whole text of a file.
   * @param {string} path
   * @returns {Promise<string>}
   */
  readFile(path) {
    return this.call("read_file", { file_path: path });
  }

  /**
   * Creates or replaces a file, and says what it did.
   * @param {string} path
   * @param {string} content
   * @returns {Promise<string>}
   */
  writeFile(path, content) {
    return this.call("write_file", { file_path: path, content });
  }

  /**
   * Asks the model once, with no tools and no history.
   * @param {string} prompt
   * @param {string[]} [files] The paths of pictures, documents or text files that go with it.
   * @returns {Promise<string>}
   */
  model(prompt, files) {
    return this.call("model", { prompt, files });
  }

  /**
   * Asks the model for a value that fits a schema.
   * @template {Schema} S
   * @param {string} prompt
   * @param {S} schema
   * @param {string[]} [files]
   * @returns {Promise<Value<S>>}
   */
  async modelJson(prompt, schema, files) {
    const type = toZod(schema);
    return read(type, await this.call("model", { prompt, schema: toJsonSchema(type), files }), "answer");
  }

  /**
   * Runs another skill. The plugin's own are `self__<skill>`.
   * @param {string} skill
   * @param {object} [input]
   */
  skill(skill, input = {}) {
    return this.call("task", { subagent_type: skill, input });
  }

  /**
   * Puts a question in Action and waits for the answer, which need not be one of the choices.
   * @param {string} question
   * @param {string[]} [choices]
   * @returns {Promise<string>}
   */
  ask(question, choices = []) {
    return this.call("ask_user", { question, choices });
  }

  /**
   * Asks for Yes or No. Any answer but "yes", in any case, is a no.
   * @param {string} question
   */
  async confirm(question) {
    return (await this.ask(question, ["Yes", "No"])).trim().toLowerCase() === "yes";
  }

  /**
   * Waits for some milliseconds, or a span like `{ days: 2 }`, at no cost to the host.
   * @param {number | Partial<typeof MILLISECONDS>} duration
   */
  async sleep(duration) {
    const parts = Object.entries(typeof duration === "number" ? { ms: duration } : duration);
    const ms = parts.reduce((sum, [unit, count]) => sum + count * Reflect.get(MILLISECONDS, unit), 0);
    if (!Number.isFinite(ms)) throw new TypeError(`sleep takes numbers of ${Object.keys(MILLISECONDS).join(", ")}.`);
    await this.call("sleep", { ms: Math.max(0, Math.ceil(ms)) });
  }

  /** The tools that this skill may call, and the user's time zone and locale. */
  setting() {
    return getSetting();
  }

  /**
   * Adds a line to the log, as `console.log` does.
   * @param {...unknown} values
   */
  log(...values) {
    console.log(...values);
  }
}
