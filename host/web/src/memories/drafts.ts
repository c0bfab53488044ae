import type { Memory } from "../api/schema";
import { useStored } from "../stored";

/** A new memory's draft has this key. Every other draft is under its file's name. */
export const NEW = "";

/** Each draft has the version that its file had when the edit began. */
type Drafts = Record<string, Memory | undefined>;

export function useMemoryDrafts(): [Drafts, (key: string, draft: Memory | undefined) => void] {
  const [drafts = {}, setDrafts] = useStored<Drafts>("draft/memories");
  return [drafts, (key, draft) => setDrafts({ ...drafts, [key]: draft })];
}
