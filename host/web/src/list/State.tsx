import { Check, CircleAlert, Hand, LoaderCircle, Moon, CircleStop, Unplug, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Status, ThreadRow } from "../api/schema";

const STATES: Record<Status, [string, LucideIcon]> = {
  running: ["Running", LoaderCircle],
  waiting: ["Needs you", Hand],
  sleeping: ["Sleeping", Moon],
  done: ["Done", Check],
  failed: ["Failed", CircleAlert],
  cancelled: ["Stopped", CircleStop],
};

type Row = Pick<ThreadRow, "status"> & Partial<Pick<ThreadRow, "needs_model">>;

export function State({ row: { status, needs_model } }: { row: Row }): ReactNode {
  const [name, Icon] = needs_model ? ["Waits for a model", Unplug] : STATES[status];
  return (
    <span className={`state ${status}`}>
      <Icon className={status === "running" ? "spin" : undefined} />
      {name}
    </span>
  );
}
