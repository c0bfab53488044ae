import type { ReactNode } from "react";
import type { Occurrence } from "../api/schema";
import { State } from "../list/State";

export function Outcome({ of: { thread, status } }: { of: Occurrence }): ReactNode {
  if (status) return <State row={{ status }} />;
  return <span className="state">{thread ? "Deleted" : "Skipped"}</span>;
}
