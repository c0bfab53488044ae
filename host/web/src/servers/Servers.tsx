import { ChevronRight, Plus, ShieldCheck } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { ON_DISK, useServers } from "../api/queries";
import type { Servers as All, ServerView } from "../api/schema";
import { Button } from "../controls/Button";
import { Caution } from "../controls/Caution";
import { matches } from "../controls/Chooser";
import { openDialog } from "../controls/Dialog";
import { Filter } from "../controls/Filter";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { isItem, serverPath } from "../settings/paths";
import { WayBack } from "../settings/WayBack";
import { reveal } from "../text/reveal";
import { Add } from "./Add";
import { needsReads } from "./Reads";
import { ServerPage } from "./ServerPage";
import { ServerReason, ServerTags } from "./ServerTags";
import { Trust } from "./Trust";
import "./servers.css";

const FEW_SERVERS = 8;

function Row({ server }: { server: ServerView }): ReactNode {
  const { id, runs, tools } = server;
  return (
    <li className="linked-row">
      <div className="grow lines">
        <p>
          <Link href={serverPath(id)}>{reveal(id)}</Link> <ServerTags server={server} />
          {server.kept_for_skills && server.source !== "bundled" && <span className="state">Kept for skills</span>}
          {needsReads(server) && <span className="state waiting">Reads not confirmed</span>}
        </p>
        <code className="clip faint">{reveal(runs)}</code>
        <ServerReason server={server} />
        {tools.length > 0 && <small>{counted(tools.length, "tool")}</small>}
      </div>
      <ChevronRight />
    </li>
  );
}

function List({ all: { servers, confinement, trouble } }: { all: All }): ReactNode {
  const [filter, setFilter] = useState("");
  const found = servers.filter((it) => matches([it.id, it.runs, ...it.tools].join(" "), filter));
  return (
    <>
      <p>
        An MCP server adds tools for the agent and for skills. It is a program on this computer, or a service at an
        address.
      </p>
      {confinement.level === "none" ? (
        <Caution>{confinement.text}</Caution>
      ) : (
        <p className="confinement">
          <ShieldCheck /> {confinement.text}
        </p>
      )}
      <Trouble error={trouble} />
      <div className="buttons">
        <Button look="primary" icon={Plus} onPress={() => openDialog(<Add />)}>
          Add a server
        </Button>
        {(servers.length > FEW_SERVERS || filter) && (
          <Filter label="Filter by name or tool" value={filter} onChange={setFilter} />
        )}
      </div>
      <Trust servers={servers} />
      <ul className="entries" aria-label="MCP servers">
        {found.map((it) => (
          <Row key={`${it.source} ${it.plugin ?? ""} ${it.id}`} server={it} />
        ))}
        {found.length === 0 && <li className="faint">Nothing matches.</li>}
      </ul>
    </>
  );
}

export function Servers({ item }: { item: string | undefined }): ReactNode {
  const { data: all, error } = useServers(ON_DISK);
  if (!all) return <Trouble error={error} />;
  if (item === undefined) return <List all={all} />;
  const server = all.servers.find(({ id }) => isItem(id, item));
  return (
    <>
      <WayBack section="mcp">All servers</WayBack>
      {server ? (
        <ServerPage key={server.id} server={server} />
      ) : (
        <p className="faint">That server has been removed, or its address is wrong.</p>
      )}
    </>
  );
}
