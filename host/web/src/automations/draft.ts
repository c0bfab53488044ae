/** The draft of an automation is kept in the browser until it is saved or discarded. */

import { isFields } from "../api/json";
import type { AutomationForm, AutomationKind, AutomationView, Ceiling, SkillView } from "../api/schema";
import { valueOf, type Editing } from "../forms/SchemaForm";
import { blank, shapeOf } from "../forms/shape";
import { budgetOf, textsOf, type BudgetTexts } from "../spending/BudgetFields";
import { BROWSER_ZONE } from "./times";

export interface Draft {
  kind: AutomationKind;
  name: string;
  cron: string;
  timezone: string;
  /** This is the agent's prompt, or the task for a specialist skill. */
  prompt: string;
  skill: string | null;
  /** Inputs are kept per skill, so that trying another skill loses nothing. */
  inputs: Record<string, Editing>;
  model: string | null;
  budget: BudgetTexts;
  reach: Ceiling | null;
  quiet: boolean;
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
  cron: "0 8 * * *",
  timezone: BROWSER_ZONE,
  prompt: "",
  skill: null,
  inputs: {},
  model: null,
  budget: {},
  reach: null,
  quiet: false,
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

export function draftOf(it: AutomationView): Draft {
  return {
    ...BLANK,
    kind: it.kind,
    name: it.name ?? "",
    prompt: it.prompt ?? taskOf(it.input) ?? "",
    skill: it.skill ?? null,
    inputs: it.skill ? { [it.skill]: { value: it.input ?? {} } } : {},
    model: it.model ?? null,
    budget: textsOf(it.budget),
    reach: it.reach ?? null,
    quiet: it.quiet ?? false,
    ...(it.kind === "cron"
      ? { cron: it.cron ?? "", timezone: it.timezone ?? "", overlap: it.overlap ?? false }
      : { fixedPrompt: it.fixed_prompt ?? true, perMinute: String(it.per_minute ?? "") }),
  };
}

export function inputOf({ inputs }: Draft, { id, schema }: SkillView): Editing {
  return new Map(Object.entries(inputs)).get(id) ?? { value: blank(shapeOf(schema)) ?? {} };
}

/** Builds the request's body, or throws an error that can be shown to the user. */
export function formOf(draft: Draft, skill: SkillView | undefined, enabled: boolean): AutomationForm {
  const { kind, prompt, model, reach, quiet, overlap } = draft;
  const input = skill?.kind === "component" ? valueOf(inputOf(draft, skill)) : { description: prompt };
  const common = {
    name: draft.name.trim() || undefined,
    ...(skill ? { skill: skill.id, input } : { prompt }),
    ...{ enabled, model, reach, quiet },
    budget: budgetOf(draft.budget),
  };
  return kind === "cron"
    ? { ...common, kind, cron: draft.cron.trim(), timezone: draft.timezone.trim() || undefined, overlap }
    : {
        ...common,
        kind,
        fixed_prompt: draft.fixedPrompt ? undefined : false,
        per_minute: Number(draft.perMinute || USUAL_RATE),
      };
}
