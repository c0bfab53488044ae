/** This module keeps long integers exact, because a rounded id on a card or in an edit would be a different id. */

interface ExactJson {
  rawJSON?: (text: string) => object;
  isRawJSON?: (value: unknown) => boolean;
}

export type Fields = Record<string, unknown>;

const { rawJSON, isRawJSON } = JSON as ExactJson;

export function parseJson(text: string): unknown {
  if (!rawJSON || !/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_, value: unknown, context?: { source?: string }) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && context?.source ? rawJSON(context.source) : value,
  );
}

export function isNumber(value: unknown): boolean {
  return typeof value === "number" || isRawJSON?.(value) === true;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isNumber(value);
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

/** Returns a string as it is, and anything else as JSON. */
export function textOf(value: unknown): string {
  if (value === undefined) return "";
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}
