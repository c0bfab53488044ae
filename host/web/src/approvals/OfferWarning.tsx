import type { ReactNode } from "react";
import { LeakWarning, couldLeakFiles } from "../access/leak";
import { useAccess, useEntries } from "../api/queries";
import type { ApprovalView } from "../api/schema";

/** Warns if a host would let a plugin send files out. The card's own notes cover a folder, or files already read. */
export function OfferWarning({ approval: { id, thread, offer } }: { approval: ApprovalView }): ReactNode {
  const holders = useAccess().data ?? [];
  // Only the journal says which plugin would get the host.
  const entry = useEntries(thread).data?.findLast((it) => it.type === "approval" && it.approval.id === id);
  if (entry?.type !== "approval" || !("offer" in entry.approval) || offer?.type !== "host") return null;
  return couldLeakFiles(holders, entry.approval.offer.to?.id, offer) && <LeakWarning />;
}
