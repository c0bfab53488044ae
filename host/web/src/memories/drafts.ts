import type { Memory } from "../api/schema";
import { useStored } from "../stored";

/** The key of a new memory's draft. Any other is under its file's name. */
export const NEW = "";

/** Each has the version that its file had as the edit began. */
type Drafts = Record<string, Memory | undefined>;

export function useMemoryDrafts(): [Drafts, (key: string, draft: Memory | undefined) => void] {
  const [drafts = {}, setDrafts] = useStored<Drafts>("draft/memories");
  return [drafts, (key, draft) => setDrafts({ ...drafts, [key]: draft })];
}
