import { ChevronRight, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { usePlugins } from "../api/queries";
import type { PluginView } from "../api/schema";
import { Button } from "../controls/Button";
import { matches } from "../controls/Chooser";
import { openDialog } from "../controls/Dialog";
import { Filter } from "../controls/Filter";
import { Trouble } from "../controls/Trouble";
import { WayBack } from "../settings/WayBack";
import { Name, Words } from "../text/Words";
import { about, contentSummary } from "./Contents";
import { Install } from "./Install";
import { pluginPath } from "./names";
import { PluginPage } from "./PluginPage";
import "./plugins.css";

const FEW_PLUGINS = 8;

function Row({ plugin }: { plugin: PluginView }): ReactNode {
  const { id, bundled, watch, pending, trouble, secrets } = plugin;
  const { version, description } = about(plugin);
  return (
    <li className="linked-row">
      <div className="grow lines">
        <p>
          <Link href={pluginPath(id)}>{id}</Link> {version && <Name>{version}</Name>}
          {bundled && <span className="state">Bundled</span>}
          {watch && <span className="state">Watched</span>}
          {pending && <span className="state waiting">Update waits</span>}
          {secrets.some(({ source }) => !source) && <span className="state waiting">Secret not set</span>}
          {trouble && <span className="state failed">Trouble</span>}
        </p>
        <Words>{description}</Words>
        <small>{contentSummary(plugin)}</small>
      </div>
      <ChevronRight />
    </li>
  );
}

function List({ plugins }: { plugins: PluginView[] }): ReactNode {
  const [filter, setFilter] = useState("");
  const found = plugins.filter((it) =>
    matches([it.id, about(it).description, ...it.tools, ...it.skills].join(" "), filter),
  );
  return (
    <>
      <p>A plugin adds tools and skills. It runs in a sandbox, and has only the access that you give it.</p>
      <p className="faint">
        To upload a plugin, or to choose from a git repository or a marketplace, use{" "}
        <Link href="/settings/skills">Import, under Skills</Link>.
      </p>
      <div className="buttons">
        <Button look="primary" icon={Plus} onPress={() => openDialog(<Install />)}>
          Install a plugin
        </Button>
        {(plugins.length > FEW_PLUGINS || filter) && (
          <Filter label="Filter by name or tool" value={filter} onChange={setFilter} />
        )}
      </div>
      <ul className="entries" aria-label="Plugins">
        {found.map((it) => (
          <Row key={it.id} plugin={it} />
        ))}
        {found.length === 0 && <li className="faint">Nothing matches.</li>}
      </ul>
    </>
  );
}

export function Plugins({ item }: { item: string | undefined }): ReactNode {
  const { data: plugins, error } = usePlugins();
  if (!plugins) return <Trouble error={error} />;
  if (item === undefined) return <List plugins={plugins} />;
  const plugin = plugins.find(({ id }) => id === item);
  return (
    <>
      <WayBack section="plugins">All plugins</WayBack>
      {plugin ? (
        <PluginPage key={plugin.id} plugin={plugin} />
      ) : (
        <p className="faint">That plugin has been removed, or its address is wrong.</p>
      )}
    </>
  );
}
