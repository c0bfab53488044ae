import type { ReactNode } from "react";
import { LeakWarning, couldLeakFiles } from "../access/leak";
import { useAccess, useEntries } from "../api/queries";
import type { ApprovalView } from "../api/schema";

/** The host's own notes warn of a folder for a plugin with a network, and of a host once files have been read. */
export function OfferWarning({ approval: { id, thread, offer } }: { approval: ApprovalView }): ReactNode {
  const holders = useAccess().data ?? [];
  // Only the journal says who is to get it.
  const entry = useEntries(thread).data?.findLast((it) => it.type === "approval" && it.approval.id === id);
  if (entry?.type !== "approval" || !("offer" in entry.approval) || offer?.type !== "host") return null;
  return couldLeakFiles(holders, entry.approval.offer.to?.id, offer) && <LeakWarning />;
}
