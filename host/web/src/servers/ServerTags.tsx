import type { ReactNode } from "react";
import type { ServerState, ServerView } from "../api/schema";
import { Explanation } from "../controls/Trouble";
import { SOURCES } from "../skills/SkillTags";
import { reveal } from "../text/reveal";

const STATES: Record<ServerState, [label: string, look: string]> = {
  connected: ["Connected", "done"],
  connecting: ["Connecting", "running"],
  idle: ["Idle", ""],
  "needs-sign-in": ["Needs a sign-in", "waiting"],
  "needs-trust": ["Needs trust", "waiting"],
  failed: ["Failed", "failed"],
  off: ["Off", ""],
};

interface Props {
  server: ServerView;
  /** This replaces the tag for the server's source, where the source is obvious. */
  kind?: string;
}

export function ServerTags({ server: { state, source, remote, trusted }, kind }: Props): ReactNode {
  const [label, look] = STATES[state];
  return (
    <>
      {source !== "user" && <span className="state">{kind ?? SOURCES[source]}</span>}
      {remote && <span className="state">Remote</span>}
      <span className={`state ${look}`}>{label}</span>
      {trusted && <span className="state waiting">Unconfined</span>}
    </>
  );
}

/** Says why a server is not connected. `reason` repeats a `trouble` with a terminal command, so it comes second. */
export function ServerReason({ server: { state, trouble, reason } }: { server: ServerView }): ReactNode {
  const text = trouble ? <Explanation error={trouble} /> : reason && reveal(reason);
  return text && <p className={state === "failed" ? "reason" : "faint small"}>{text}</p>;
}
