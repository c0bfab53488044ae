/** This module edits a skill's tools and their approval rules, by the names that its file uses. */

import type { DecisionKind, Interrupt, SkillForm, ToolChoice } from "../api/schema";

export type Rules = Record<string, Interrupt>;

export const DECISIONS: DecisionKind[] = ["approve", "edit", "reject", "respond"];

/** `key` is a whole name, or the start of a name followed by `*`. */
export function covers(key: string, name: string): boolean {
  return key.endsWith("*") ? name.startsWith(key.slice(0, -1)) : key === name;
}

/** Returns the decisions that a rule allows, or nothing if it doesn't ask. The user can always reject. */
export function decisionsOf(rule: Interrupt | undefined): DecisionKind[] | undefined {
  if (!rule) return undefined;
  return DECISIONS.filter((it) => rule === true || it === "reject" || rule.allowedDecisions.includes(it));
}

export function withRule(rules: Rules, name: string, decisions: DecisionKind[] | undefined): Rules {
  if (!decisions) return Object.fromEntries(Object.entries(rules).filter(([key]) => key !== name));
  return { ...rules, [name]: decisions.length === DECISIONS.length || { allowedDecisions: decisions } };
}

/**
 * The server refuses a rule that covers none of the skill's tools, so such a rule moves to the `idle` ones.
 * It comes back as soon as one of its tools is ticked, as when all of a server's tools are narrowed to a few.
 */
export function withTools(form: SkillForm, idle: Rules, tools: string[], choices: ToolChoice[]): [SkillForm, Rules] {
  const always = choices.filter((it) => it.always).map(({ name }) => name);
  const isAbout = (key: string, names: string[]): boolean => names.some((it) => covers(it, key) || covers(key, it));
  const holds = ([key]: [string, Interrupt]): boolean =>
    isAbout(key, [...tools, ...always]) || !(key in idle || isAbout(key, form.tools ?? []));
  const rules = Object.entries({ ...idle, ...form.interrupt_on });
  return [
    { ...form, tools, interrupt_on: Object.fromEntries(rules.filter(holds)) },
    Object.fromEntries(rules.filter((it) => !holds(it))),
  ];
}
