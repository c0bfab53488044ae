/** A skill as it is being edited. It is kept in the browser until it is saved or discarded. */

import type { SkillForm } from "../api/schema";
import type { Rules } from "./rules";

export interface Draft {
  id: string;
  mode: "form" | "text";
  /** Changes that are not yet written into the text. Only the server can turn one into the other. */
  form?: SkillForm | undefined;
  /** The whole file, if it has been changed. */
  text?: string;
  /** Those whose tools are all unticked. */
  idleRules?: Rules;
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
