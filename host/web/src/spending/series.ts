/** This module sums the server's rows of spending into the series of a chart. */

import type { SpendingRow } from "../api/schema";

export type Measure = "dollars" | "tokens";
export type Split = "model" | "automation";
type Sum = Pick<SpendingRow, "dollars" | "tokens" | "unpriced">;

export interface Series {
  name: string;
  /** This is the id of the automation that the series is about. */
  automation?: string | null | undefined;
  rows: SpendingRow[];
}

export function sumOf(rows: SpendingRow[]): Sum {
  return {
    dollars: rows.reduce((sum, { dollars }) => sum + dollars, 0),
    tokens: rows.reduce((sum, { tokens }) => sum + tokens, 0),
    unpriced: rows.some(({ unpriced }) => unpriced),
  };
}

function emptySeries({ model, automation, automation_name }: SpendingRow, split: Split): Series {
  if (split === "model") return { name: model ?? "Unknown model", rows: [] };
  if (!automation) return { name: "Your own tasks", rows: [] };
  return { name: automation_name ?? "A deleted automation", automation, rows: [] };
}

/** Returns a series for each model or automation, largest first. */
export function seriesOf(rows: SpendingRow[], split: Split, measure: Measure): Series[] {
  const byKey = new Map<string | null | undefined, Series>();
  for (const row of rows) {
    const series = byKey.get(row[split]) ?? emptySeries(row, split);
    series.rows.push(row);
    byKey.set(row[split], series);
  }
  return [...byKey.values()].sort((a, b) => sumOf(b.rows)[measure] - sumOf(a.rows)[measure]);
}
