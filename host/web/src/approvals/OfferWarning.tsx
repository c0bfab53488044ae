import type { ReactNode } from "react";
import { LeakWarning, couldLeakFiles } from "../access/leak";
import { useAccess } from "../api/queries";
import type { ApprovalView } from "../api/schema";
import { useRecordedApproval } from "./useRecordedApproval";

/** Warns if a host would let a plugin send files out. The card's own notes cover a folder, or files already read. */
export function OfferWarning({ approval: { id, thread, offer } }: { approval: ApprovalView }): ReactNode {
  const holders = useAccess().data ?? [];
  // Only the journal says which plugin would get the host.
  const recorded = useRecordedApproval(thread, id);
  if (!recorded || !("offer" in recorded) || offer?.type !== "host") return null;
  return couldLeakFiles(holders, recorded.offer.to?.id, offer) && <LeakWarning />;
}
