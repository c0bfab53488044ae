/** This picks who a new grant is for. A plugin gets its folders on its own page, where they are bound to its slots. */

import type { ReactNode } from "react";
import { CLIENT } from "../access/CallerName";
import { useServers, useSkills } from "../api/queries";
import { Picker } from "../controls/Picker";
import { currentReach } from "../servers/reach";
import { FolderLimits, LeakWarning } from "../servers/cautions";
import { reveal } from "../text/reveal";

/** This can't clash with a real id, which never holds a slash. */
const AGENT = "/agent";

interface Props {
  /** `to` is absent if the grant is for the agent. */
  to: string | undefined;
  onChange: (to: string | undefined) => void;
}

export function GrantFor({ to, onChange }: Props): ReactNode {
  const servers = useServers().data?.servers.filter(({ remote }) => !remote) ?? [];
  const skills = useSkills().data?.filter(({ source }) => source === "user" || source === "bundled") ?? [];
  const callers = [
    { id: AGENT, label: "The agent" },
    { id: CLIENT, label: "Only the clients of calzone mcp serve" },
    ...servers.map(({ id }) => ({ id, label: `Only the MCP server ${reveal(id)}` })),
    ...skills.map(({ id }) => ({ id, label: `Only the skill ${reveal(id)}` })),
  ];
  // A skill may be named like a server, and the grant is then the server's.
  const options = callers.filter(({ id }, at) => callers.findIndex((it) => it.id === id) === at);
  const server = servers.find(({ id }) => id === to);
  const reach = server && currentReach(server);
  // A folder turns the network off, unless the user has chosen it.
  const keepsNetwork = reach?.isNetworkChosen && reach.network !== "off";
  return (
    <>
      <div className="buttons">
        <span className="faint">For</span>
        <Picker
          label="For"
          value={to ?? AGENT}
          options={options}
          onChange={(id) => onChange(id === AGENT ? undefined : id)}
        />
      </div>
      {server && <FolderLimits />}
      {keepsNetwork && <LeakWarning />}
    </>
  );
}
