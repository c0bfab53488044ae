import { useEntries } from "../api/queries";
import type { Approval } from "../api/schema";

/** Returns a card's approval as the journal last recorded it, which says more than the thread's view of it. */
export function useRecordedApproval(thread: string, id: string): Approval | undefined {
  const entry = useEntries(thread).data?.findLast((it) => it.type === "approval" && it.approval.id === id);
  return entry?.type === "approval" ? entry.approval : undefined;
}
