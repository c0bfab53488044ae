import type { ReactNode } from "react";
import { Link } from "wouter";
import { useRecordedApproval } from "./useRecordedApproval";

/** Explains a budget card. Only its entry says why the run has paused. */
export function Pause({ thread, id }: { thread: string; id: string }): ReactNode {
  const recorded = useRecordedApproval(thread, id);
  if (!recorded) return null;
  if ("restored" in recorded)
    return <p className="faint">Calzone was restored from a backup. This thread ends where that was taken.</p>;
  if ("unpriced" in recorded) {
    return (
      <p className="faint">
        To count its cost, first give it a price in <Link href="/settings/prices">Settings &gt; Prices</Link>.
      </p>
    );
  }
  return (
    <p className="faint">
      Raising the limit in <Link href="/settings/budgets">Settings &gt; Budgets</Link> also lets the run go on.
    </p>
  );
}
