import type { ReactNode } from "react";
import type { ServerState, ServerView } from "../api/schema";

const STATES: Record<ServerState, [label: string, look: string]> = {
  connected: ["Connected", "done"],
  connecting: ["Connecting", "running"],
  idle: ["Idle", ""],
  "needs-sign-in": ["Needs a sign-in", "waiting"],
  "needs-trust": ["Needs trust", "waiting"],
  failed: ["Failed", "failed"],
  off: ["Off", ""],
};

export function ServerTags({ server: { state, source, remote, trusted } }: { server: ServerView }): ReactNode {
  const [label, look] = STATES[state];
  return (
    <>
      <span className={`state ${look}`}>{label}</span>
      {source !== "user" && <span className="state">{source === "bundled" ? "Bundled" : "Plugin"}</span>}
      {remote && <span className="state">Remote</span>}
      {trusted && <span className="state waiting">Unconfined</span>}
    </>
  );
}
