/** The draft of a skill is kept in the browser until it is saved or discarded. */

import type { SkillForm } from "../api/schema";
import type { Rules } from "./rules";

export interface Draft {
  id: string;
  mode: "form" | "text";
  /** The form holds changes that are not yet written into the text. Only the server can convert between the two. */
  form?: SkillForm | undefined;
  /** This is the whole file, if it has been changed. */
  text?: string;
  /** These rules are set aside because all of their tools are unticked. */
  idleRules?: Rules;
  /** This is the revision of the file that the changes were made to. */
  revision?: string | null | undefined;
}

export const UNTOUCHED: Draft = { id: "", mode: "form" };

export const TEMPLATE = "---\ndescription: When to use it\ntools: []\n---\n\n";

/** Returns the storage key of a skill's draft, or without an id, that of a new skill. */
export function draftKey(id?: string): string {
  return id === undefined ? "draft/skills/new" : `draft/skills/of/${id}`;
}

export function hasChanges(draft: Draft | undefined): boolean {
  return (draft?.form ?? draft?.text) !== undefined;
}
