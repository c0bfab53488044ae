import { useState, type ReactNode } from "react";
import type { ToolChoice } from "../api/schema";
import { matches } from "../controls/Chooser";
import { Filter } from "../controls/Filter";
import { Fold } from "../controls/Fold";
import { Portioned } from "../controls/Portioned";
import { Tick } from "../controls/Tick";
import { reveal } from "../text/reveal";
import { Name } from "../text/Words";
import { covers } from "./rules";

interface Props {
  choices: ToolChoice[];
  tools: string[];
  onChange: (tools: string[]) => void;
}

function groupOf({ name, group }: ToolChoice): string {
  return group ? `${name.startsWith("mcp:") ? "MCP server" : "Plugin"} ${group}` : "Built in";
}

export function ToolPicker({ choices, tools, onChange }: Props): ReactNode {
  const [filter, setFilter] = useState("");
  // A tool that the file names stays listed after it is unticked.
  const [had] = useState(tools);
  const offered = choices.filter(({ name, always }) => !always || had.includes(name));
  const others = [...new Set([...had, ...tools])].filter((name) => !offered.some((it) => it.name === name));
  const found = offered.filter((it) => matches(`${it.name} ${it.description}`, filter));

  function ticks(list: Pick<ToolChoice, "name" | "description">[]): ReactNode {
    return (
      <Portioned total={list.length} first={40} noun="tool">
        {(shown) =>
          list.slice(0, shown).map(({ name, description }) => {
            const isOwn = tools.includes(name);
            const isCovered = !isOwn && tools.some((key) => covers(key, name));
            return (
              <Tick
                key={name}
                isOn={isOwn || isCovered}
                isDisabled={isCovered}
                onChange={(isOn) => onChange(isOn ? [...tools, name] : tools.filter((it) => it !== name))}
              >
                <Name>{name}</Name>
                {description && <small title={description}>{reveal(description)}</small>}
              </Tick>
            );
          })
        }
      </Portioned>
    );
  }

  function group(title: string): ReactNode {
    const own = offered.filter((it) => groupOf(it) === title);
    const count = own.filter(({ name }) => tools.some((key) => covers(key, name))).length;
    const summary = (
      <>
        {title} {count > 0 && <span className="state done">{count === own.length ? "All" : count} chosen</span>}
      </>
    );
    return (
      <Fold key={title} id={`tools of ${title}`} className="aside" summary={summary}>
        {ticks(own)}
      </Fold>
    );
  }

  return (
    <section className="group tool-picker" aria-label="Tools">
      <h3>Tools</h3>
      <p className="faint small">It always has the file tools, and nothing else but what you tick.</p>
      <div onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}>
        <Filter label="Find a tool" value={filter} onChange={setFilter} />
      </div>
      <div>
        {filter.trim() ? ticks(found) : [...new Set(offered.map(groupOf))].map(group)}
        {found.length === 0 && <p className="faint">Nothing matches.</p>}
      </div>
      {others.length > 0 && (
        <fieldset>
          <legend className="part-title">Also named in its file</legend>
          {ticks(others.map((name) => ({ name, description: "" })))}
        </fieldset>
      )}
    </section>
  );
}
