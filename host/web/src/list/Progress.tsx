import type { ReactNode } from "react";
import type { ThreadRow } from "../api/schema";
import { Meter } from "../controls/Meter";

/** Shows how much of a thread's plan is done. A finished plan is hidden once its run has ended. */
export function Progress({ row: { plan, status } }: { row: ThreadRow }): ReactNode {
  if (!plan || plan.total === 0 || (plan.done === plan.total && status !== "running")) return null;
  return (
    <span className="state row-plan">
      <Meter part={plan.done} whole={plan.total} />
      <span className="unseen">Plan: </span>
      {plan.done} of {plan.total}
    </span>
  );
}
