import { forget, useStored } from "../stored";

/** Something unsent. `owner` is its thread, or `new`. */
export function useDraft<T>(owner: string, part: string): [T | undefined, (value: T | undefined) => void] {
  return useStored<T>(`draft/${owner}/${part}`);
}

/** One owner's, or everyone's. */
export function forgetDrafts(owner?: string): void {
  forget(owner === undefined ? "draft/" : `draft/${owner}/`);
}
