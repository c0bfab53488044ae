import type { ReactNode } from "react";
import type { Origin, SkillView } from "../api/schema";
import { counted } from "../format";

export const SOURCES: Record<Origin, string> = {
  user: "Yours",
  plugin: "Plugin",
  bundled: "Bundled",
  server: "MCP server",
};

interface Props {
  skill: SkillView;
  /** This replaces the tag for the skill's source, where the source is obvious. */
  kind?: string;
}

export function SkillTags({ skill: { source, ready, mode, warnings }, kind }: Props): ReactNode {
  return (
    <>
      <span className="state">{kind ?? SOURCES[source]}</span>
      {mode === "off" ? (
        <span className="state">Off</span>
      ) : (
        <span className={ready ? "state done" : "state failed"}>{ready ? "Ready" : "Not ready"}</span>
      )}
      {warnings.length > 0 && <span className="state waiting">{counted(warnings.length, "warning")}</span>}
    </>
  );
}
