/** A skill's tools and the rules about them, by the names that its file uses. */

import type { DecisionKind, Interrupt, SkillForm, ToolChoice } from "../api/schema";

export type Rules = Record<string, Interrupt>;

export const DECISIONS: DecisionKind[] = ["approve", "edit", "reject", "respond"];

/** `key` is a whole name, or the start of one and `*`. */
export function covers(key: string, name: string): boolean {
  return key.endsWith("*") ? name.startsWith(key.slice(0, -1)) : key === name;
}

/** Absent if it doesn't ask. The gate lets the user reject whatever a rule says. */
export function decisionsOf(rule: Interrupt | undefined): DecisionKind[] | undefined {
  if (!rule) return undefined;
  return DECISIONS.filter((it) => rule === true || it === "reject" || rule.allowedDecisions.includes(it));
}

export function withRule(rules: Rules, name: string, decisions: DecisionKind[] | undefined): Rules {
  if (!decisions) return Object.fromEntries(Object.entries(rules).filter(([key]) => key !== name));
  return { ...rules, [name]: decisions.length === DECISIONS.length || { allowedDecisions: decisions } };
}

/** A rule about none of the skill's tools is refused, so it goes with the last tool that it was about. */
export function withTools(form: SkillForm, tools: string[], choices: ToolChoice[]): SkillForm {
  const always = choices.filter((it) => it.always).map(({ name }) => name);
  const isAbout = (key: string, names: string[]): boolean => names.some((it) => covers(it, key) || covers(key, it));
  const rules = Object.entries(form.interrupt_on ?? {}).filter(
    ([key]) => isAbout(key, [...tools, ...always]) || !isAbout(key, form.tools ?? []),
  );
  return { ...form, tools, interrupt_on: Object.fromEntries(rules) };
}
