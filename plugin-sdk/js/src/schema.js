// Schemas: written with zod, described as JSON Schema.
import * as z from "zod";
import { Failure } from "./failure.js";

/**
 * A zod type, or an object of them as short for `z.object`.
 * @typedef {z.ZodType | z.ZodRawShape} Schema
 */

/**
 * @template {Schema} S
 * @typedef {S extends z.ZodType ? z.output<S> : S extends z.ZodRawShape ? z.output<z.ZodObject<S>> : never} Value
 */

/** The path of a file. The host lends a tool that one file, read-only, at the same path. */
export const filePath = () => z.string().meta({ format: "path" });

/**
 * @param {Schema} schema
 * @returns {z.ZodType}
 */
export function toZod(schema) {
  if (schema instanceof z.ZodType) return schema;
  for (const [key, value] of Object.entries(schema)) {
    if (!(value instanceof z.core.$ZodType)) throw new TypeError(`${key} needs a zod type, such as z.string().`);
  }
  return z.object(schema);
}

/** @param {z.ZodType} type */
export function toJsonSchema(type) {
  const schema = z.toJSONSchema(type, {
    io: "input",
    // The host refuses look-around, which zod's own formats use. `read` still checks the pattern.
    override({ jsonSchema }) {
      if (/\(\?<?[=!]/.test(jsonSchema.pattern ?? "")) delete jsonSchema.pattern;
    },
  });
  delete schema.$schema;
  return schema;
}

/**
 * @param {z.ZodType} type
 * @param {unknown} value
 * @param {string} name What an error should call the value.
 * @returns {any}
 */
export function read(type, value, name) {
  const { success, data, error } = type.safeParse(value);
  if (success) return data;
  const reasons = error.issues.map(({ path, message }) => `${[name, ...path].join(".")}: ${message}.`);
  throw new Failure(reasons.join(" "), "invalid");
}
