import { api } from "../api/client";
import type { Calls, Mode } from "../api/schema";

export type Position = Mode | "default";

export const POSITIONS: { id: Position; label: string }[] = [
  { id: "default", label: "Default" },
  { id: "allow", label: "Allow" },
  { id: "ask", label: "Ask" },
  { id: "off", label: "Off" },
];

export function setSwitch({ tool: name, within }: Calls, position: Position): Promise<unknown> {
  const mode = position === "default" ? null : position;
  return api.PUT("/api/tools/{name}/switch", { params: { path: { name } }, body: { mode, within } });
}
