import { forget, useStored } from "../stored";

/** Stores something that is not yet sent. `owner` is its thread, or `new`. */
export function useDraft<T>(owner: string, part: string): [T | undefined, (value: T | undefined) => void] {
  return useStored<T>(`draft/${owner}/${part}`);
}

/** Deletes one owner's drafts, or all drafts if no owner is given. */
export function forgetDrafts(owner?: string): void {
  forget(owner === undefined ? "draft/" : `draft/${owner}/`);
}
