/** This screen is where anything is added: an account, a service of the catalogue, or a server, plugin or skill. */

import { Bot, Plug, Plus, Puzzle } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { useCatalog, useConnections, usePlugins, useServers, useSkills } from "../api/queries";
import { Button } from "../controls/Button";
import { matches } from "../controls/Chooser";
import { openDialog } from "../controls/Dialog";
import { Filter } from "../controls/Filter";
import { Trouble } from "../controls/Trouble";
import { Install } from "../plugins/Install";
import { pluginPath } from "../plugins/names";
import { Add } from "../servers/Add";
import { ServerTags } from "../servers/ServerTags";
import { serverPath, skillPath } from "../settings/paths";
import { Import } from "../skills/Import";
import { reveal } from "../text/reveal";
import { AccountRow } from "./AccountRow";
import { Connect } from "./Connect";
import "./connections.css";

function LinkRow({ href, id, children }: { href: string; id: string; children: ReactNode }): ReactNode {
  return (
    <li className="linked-row">
      <div className="grow lines">
        <p>
          <Link href={href}>{reveal(id)}</Link> {children}
        </p>
      </div>
    </li>
  );
}

/** Skills can be many, so they are listed only when they are searched for. */
function Yours({ filter }: { filter: string }): ReactNode {
  const { data: accounts = [], error } = useConnections();
  const servers = useServers().data?.servers.filter(({ source }) => source !== "bundled") ?? [];
  const plugins = usePlugins().data?.filter(({ bundled }) => !bundled) ?? [];
  const skills = useSkills().data?.filter(({ id }) => filter.trim() && matches(`${id} skill`, filter)) ?? [];
  const rows = [
    ...accounts
      .filter(({ name, kind }) => matches(`${name} ${kind}`, filter))
      .map((it) => <AccountRow key={`${it.plugin}/${it.name}`} account={it} />),
    ...servers
      .filter(({ id }) => matches(`${id} MCP server`, filter))
      .map((it) => (
        <LinkRow key={`server ${it.source} ${it.plugin ?? ""} ${it.id}`} href={serverPath(it.id)} id={it.id}>
          <span className="state">MCP server</span> <ServerTags server={it} />
        </LinkRow>
      )),
    ...plugins
      .filter(({ id }) => matches(`${id} plugin`, filter))
      .map(({ id }) => (
        <LinkRow key={`plugin ${id}`} href={pluginPath(id)} id={id}>
          <span className="state">Plugin</span>
        </LinkRow>
      )),
    ...skills.slice(0, 20).map(({ id, kind }) => (
      <LinkRow key={`${kind} skill ${id}`} href={skillPath(id)} id={id}>
        <span className="state">Skill</span>
      </LinkRow>
    )),
  ];
  return (
    (rows.length > 0 || error) && (
      <section className="group" aria-label="Yours">
        <h3>Yours</h3>
        <Trouble error={error} />
        <ul className="entries">{rows}</ul>
      </section>
    )
  );
}

/** `item` is an entry of the catalogue, whose dialog then opens. */
export function Connections({ item }: { item: string | undefined }): ReactNode {
  const { data: catalog, error } = useCatalog();
  const [filter, setFilter] = useState("");
  useEffect(() => {
    const entry = catalog?.entries.find(({ id }) => id === item);
    if (!catalog || !entry) return;
    navigate("/settings/connections", { replace: true });
    openDialog(<Connect entry={entry} catalog={catalog} />);
  }, [catalog, item]);
  if (!catalog) return <Trouble error={error} />;
  const providers = catalog.mail_providers.map(({ name }) => name).join(" ");
  const found = catalog.entries.filter(({ id, name, publisher, about }) =>
    matches(`${name} ${publisher} ${about} ${id === "mail" ? `email ${providers}` : ""}`, filter),
  );
  return (
    <>
      <p>
        Connect what the agent should work with. Reading runs by itself, and whatever leaves this computer asks first.
      </p>
      <div className="buttons">
        <Filter label="Search connections" value={filter} onChange={setFilter} />
      </div>
      <Yours filter={filter} />
      <section className="group" aria-label="Catalogue">
        <h3>Add one</h3>
        <ul className="catalogue">
          {found.map((it) => (
            <li key={it.id}>
              <button type="button" onClick={() => openDialog(<Connect entry={it} catalog={catalog} />)}>
                <strong>{it.name}</strong>
                <Plus />
                <small>{it.about}</small>
              </button>
            </li>
          ))}
        </ul>
        <p className="faint small">
          {found.length === 0 ? "Nothing in the catalogue matches." : "Nothing is contacted until you add it."}
        </p>
      </section>
      <section className="group" aria-label="Bring your own">
        <h3>Bring your own</h3>
        <div className="buttons">
          <Button icon={Plug} onPress={() => openDialog(<Add />)}>
            Add a server
          </Button>
          <Button icon={Puzzle} onPress={() => openDialog(<Install />)}>
            Install a plugin
          </Button>
          <Button icon={Bot} onPress={() => openDialog(<Import />)}>
            Import skills
          </Button>
        </div>
      </section>
    </>
  );
}
