import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, body, byId } from "../api/client";
import { Trouble } from "../controls/Trouble";
import { Code } from "../text/Code";

/** No event announces a new line, so this polls for as long as it is shown. */
export function Log({ id }: { id: string }): ReactNode {
  const { data: lines, error } = useQuery({
    queryKey: ["servers", id, "log"],
    queryFn: async () => (await body(api.GET("/api/mcp-servers/{id}/log", byId(id)))).lines,
    refetchInterval: 2000,
    gcTime: 0,
  });
  return (
    <section className="group server-log" aria-label="Log">
      <h3>Log</h3>
      <Trouble error={error} />
      {lines && (lines.length > 0 ? <Code text={lines.join("\n")} /> : <p className="faint">It has logged nothing.</p>)}
    </section>
  );
}
