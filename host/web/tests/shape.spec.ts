import { expect, test } from "@playwright/test";
import { blank, shapeOf } from "../src/forms/shape";

test("each way of writing a schema gets its control, and any other gets JSON", () => {
  for (const [schema, shape] of [
    [
      { type: ["integer", "null"], description: "How many" },
      { kind: "number", about: "How many" },
    ],
    [
      { anyOf: [{ type: "string" }, { type: "null" }], default: "a" },
      { kind: "text", preset: "a" },
    ],
    [{ oneOf: [{ const: "a" }, { enum: ["b", null] }] }, { kind: "choice", options: ["a", "b"] }],
    [{ allOf: [{ type: "boolean" }] }, { kind: "flag" }],
    [
      { type: "array", items: { type: "number" } },
      { kind: "list", item: { kind: "number" } },
    ],
    [{ type: "array" }, { kind: "json" }],
    [{ type: "object" }, { kind: "json" }],
    [{ type: ["string", "number"] }, { kind: "json" }],
    [{ anyOf: [{ type: "string" }, { type: "array" }] }, { kind: "json" }],
    [{ type: "string", anyOf: [] }, { kind: "text" }],
    [true, { kind: "json" }],
  ]) {
    expect(shapeOf(schema), JSON.stringify(schema)).toMatchObject(shape);
  }
});

test("a new form holds what is required and has a default, and nothing else", () => {
  const properties = {
    on: { type: "boolean" },
    by: { type: "string", default: "year" },
    extra: { type: "array", items: {} },
    name: { type: "string" },
  };
  const value = blank(shapeOf({ type: "object", properties, required: ["on", "by", "name"] }));
  expect(JSON.stringify(value)).toBe('{"on":false,"by":"year"}');
});
