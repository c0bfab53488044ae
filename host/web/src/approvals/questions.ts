/** This module turns the flat schema of an MCP server's request for input into questions, and entries into answers. */

import { isFields, isList, parseJson, textOf, type Fields } from "../api/json";
import { inLocalTime, label } from "../format";

interface Option {
  value: unknown;
  title: string;
}

export interface Question {
  name: string;
  title: string;
  about: string;
  isRequired: boolean;
  kind: "text" | "email" | "url" | "date" | "datetime-local" | "number" | "integer" | "flag" | "one" | "several";
  options: Option[];
  /** `least` and `most` bound the value, the length or the number of choices. */
  least: number | undefined;
  most: number | undefined;
  preset: unknown;
}

/** A control holds its text, its tick, or the indexes of the chosen options. */
export type Entered = string | boolean | number[];

const FORMATS = new Map<unknown, Question["kind"]>([
  ["email", "email"],
  ["uri", "url"],
  ["date", "date"],
  ["date-time", "datetime-local"],
]);

function optionsOf({ enum: values, enumNames: names, oneOf, anyOf }: Fields): Option[] {
  if (isList(values))
    return values.map((value, at) => ({ value, title: textOf((isList(names) ? names[at] : undefined) ?? value) }));
  const titled = [oneOf ?? anyOf].flat().filter(isFields);
  return titled.filter((it) => "const" in it).map((it) => ({ value: it.const, title: textOf(it.title ?? it.const) }));
}

function kindOf({ type, format }: Fields, options: Option[]): Question["kind"] {
  if (options.length > 0) return type === "array" ? "several" : "one";
  if (type === "number" || type === "integer") return type;
  return type === "boolean" ? "flag" : (FORMATS.get(format) ?? "text");
}

export function questionsOf(schema: unknown): Question[] {
  if (!isFields(schema) || !isFields(schema.properties)) return [];
  const required = isList(schema.required) ? schema.required : [];
  const bound = (...limits: unknown[]): number | undefined => limits.find((it) => typeof it === "number");
  return Object.entries(schema.properties).map(([name, given]) => {
    const field = isFields(given) ? given : {};
    const options = optionsOf(isFields(field.items) ? field.items : field);
    return {
      name,
      title: textOf(field.title ?? "") || label(name),
      about: textOf(field.description ?? ""),
      isRequired: required.includes(name),
      kind: kindOf(field, options),
      options,
      least: bound(field.minimum, field.minLength, field.minItems),
      most: bound(field.maximum, field.maxLength, field.maxItems),
      preset: field.default ?? undefined,
    };
  });
}

/** Returns what a control holds before the user has touched it. */
export function firstEntered({ kind, options, preset }: Question): Entered {
  if (kind === "flag") return preset === true;
  if (options.length > 0) return options.flatMap(({ value }, at) => ([preset].flat().includes(value) ? [at] : []));
  return kind === "datetime-local" ? inLocalTime(textOf(preset)) : textOf(preset);
}

/** Returns the value to send. `undefined` leaves the answer out, and Calzone then fills in the default. */
export function answerOf({ kind, options, preset, isRequired }: Question, entered: Entered): unknown {
  if (typeof entered === "boolean") return entered;
  if (typeof entered !== "string") {
    const values = entered.map((at) => options[at]?.value);
    if (kind === "one") return values[0];
    return values.length > 0 || isRequired || preset !== undefined ? values : undefined;
  }
  if (entered === "") return kind === "text" && preset !== undefined ? "" : undefined;
  if (kind === "number" || kind === "integer")
    return /^-?[1-9]\d*$/.test(entered) ? parseJson(entered) : Number(entered);
  return kind === "datetime-local" ? new Date(entered).toISOString() : entered;
}
