/** A skill as it is being edited. It is kept in the browser until it is saved or discarded. */

import type { SkillForm } from "../api/schema";

export interface Draft {
  id: string;
  /** The one of `form` and `text` that is saved. Only the server can turn one into the other. */
  mode: "form" | "text";
  /** Absent until it has been changed. */
  form?: SkillForm;
  text?: string;
  /** Of the file that the changes were made to. */
  revision?: string | null | undefined;
}

export const UNTOUCHED: Draft = { id: "", mode: "form" };

export const TEMPLATE = "---\ndescription: When to use it\ntools: []\n---\n\n";

/** Without an id, that of a new skill. */
export function draftKey(id?: string): string {
  return id === undefined ? "draft/skills/new" : `draft/skills/of/${id}`;
}

export function hasChanges(draft: Draft | undefined): boolean {
  return (draft?.form ?? draft?.text) !== undefined;
}
