/** The draft of an automation is kept in the browser until it is saved or discarded. */

import { isFields } from "../api/json";
import type { AutomationForm, AutomationKind, Ceiling, SkillView, TriggerFields } from "../api/schema";
import { inLocalTime } from "../format";
import { valueOf, type Editing } from "../forms/SchemaForm";
import { blank, shapeOf } from "../forms/shape";
import { budgetOf, textsOf, type BudgetTexts } from "../spending/BudgetFields";
import { BROWSER_ZONE } from "./times";

export interface Draft {
  kind: AutomationKind;
  name: string;
  enabled: boolean;
  cron: string;
  timezone: string;
  /** This is a date and time in the browser's zone, as its field writes it. */
  at: string;
  /** A reminder goes on in this thread, instead of starting a new one. */
  thread: string | null;
  folder: string;
  pattern: string;
  query: string;
  /** This is the agent's prompt, or the task for a specialist skill. */
  prompt: string;
  skill: string | null;
  /** Inputs are kept per skill, so that trying another skill loses nothing. */
  inputs: Record<string, Editing>;
  model: string | null;
  budget: BudgetTexts;
  reach: Ceiling | null;
  quiet: boolean;
  /** A prompt that the agent wrote may hold private data, so an edit must not drop this mark. */
  proposed: boolean;
  overlap: boolean;
  fixedPrompt: boolean;
  perMinute: string;
}

export interface Fields {
  draft: Draft;
  change: (part: Partial<Draft>) => void;
}

export const USUAL_RATE = 300;

export const BLANK: Draft = {
  kind: "cron",
  name: "",
  enabled: true,
  cron: "0 8 * * *",
  timezone: BROWSER_ZONE,
  at: "",
  thread: null,
  folder: "",
  pattern: "",
  query: "",
  prompt: "",
  skill: null,
  inputs: {},
  model: null,
  budget: {},
  reach: null,
  quiet: false,
  proposed: false,
  overlap: false,
  fixedPrompt: true,
  perMinute: "",
};

export function draftKey(id = "new"): string {
  return `draft/automations/${id}`;
}

/** Returns the task text in a specialist's input. */
export function taskOf(input: unknown): string | undefined {
  return isFields(input) && typeof input.description === "string" ? input.description : undefined;
}

export function draftOf(it: AutomationForm): Draft {
  return {
    kind: it.kind,
    name: it.name ?? "",
    enabled: it.enabled ?? true,
    cron: it.cron ?? BLANK.cron,
    timezone: it.timezone ?? BLANK.timezone,
    at: it.at ? inLocalTime(it.at).replace(/:00$/, "") : "",
    thread: it.thread ?? null,
    folder: it.folder ?? "",
    pattern: it.pattern ?? "",
    query: it.query ?? "",
    prompt: it.prompt ?? taskOf(it.input) ?? "",
    skill: it.skill ?? null,
    inputs: it.skill ? { [it.skill]: { value: it.input ?? {} } } : {},
    model: it.model ?? null,
    budget: textsOf(it.budget),
    reach: it.reach ?? null,
    quiet: it.quiet ?? false,
    proposed: it.proposed ?? false,
    overlap: it.overlap ?? false,
    fixedPrompt: it.fixed_prompt ?? true,
    perMinute: String(it.per_minute ?? ""),
  };
}

export function inputOf({ inputs }: Draft, { id, schema }: SkillView): Editing {
  return new Map(Object.entries(inputs)).get(id) ?? { value: blank(shapeOf(schema)) ?? {} };
}

/** Returns only the fields of the draft's own kind, since the server refuses those of another. */
export function triggerOf(draft: Draft): TriggerFields {
  const { kind } = draft;
  const timezone = draft.timezone.trim() || undefined;
  switch (kind) {
    case "cron":
      return { kind, cron: draft.cron.trim(), timezone, overlap: draft.overlap };
    case "once":
      return { kind, at: new Date(draft.at).toISOString(), timezone, thread: draft.thread ?? undefined };
    case "folder":
      return { kind, folder: draft.folder.trim(), pattern: draft.pattern.trim() || undefined };
    case "mail":
      return { kind, query: draft.query.trim() };
    case "webhook":
      return {
        kind,
        fixed_prompt: draft.fixedPrompt ? undefined : false,
        per_minute: Number(draft.perMinute || USUAL_RATE),
      };
  }
}

/** Builds the request's body, or throws an error that can be shown to the user. */
export function formOf(draft: Draft, skill: SkillView | undefined): AutomationForm {
  const { prompt, enabled, model, reach, quiet, proposed } = draft;
  const input = skill?.kind === "component" ? valueOf(inputOf(draft, skill)) : { description: prompt };
  return {
    ...triggerOf(draft),
    name: draft.name.trim() || undefined,
    ...(skill ? { skill: skill.id, input } : { prompt }),
    ...{ enabled, model, reach, quiet, proposed },
    budget: budgetOf(draft.budget),
  };
}
