/** These fields choose the part of the agent's access that an automation's runs get. */

import { useState, type ReactNode } from "react";
import { useGrants, usePlugins, useServers, useSkills } from "../api/queries";
import type { Access, Ceiling } from "../api/schema";
import { Portioned } from "../controls/Portioned";
import { Segments } from "../controls/Segments";
import { Tick } from "../controls/Tick";
import { pluginOf, toolName } from "../plugins/names";
import { callable } from "../plugins/reach";
import { Wants } from "../plugins/ReachFields";
import { Name } from "../text/Words";

const NOTHING: Ceiling = { folders: {}, tools: [], skills: [], memories: null };

const LEVELS: { id: Access | "none"; label: string }[] = [
  { id: "none", label: "None" },
  { id: "read", label: "Read" },
  { id: "write", label: "Write" },
];

interface PlaceProps {
  path: string;
  access: Access | null | undefined;
  /** This is the agent's own access to the path, which a run can't exceed. */
  most: Access | undefined;
  onChange: (access: Access | null) => void;
}

function Place({ path, access, most, onChange }: PlaceProps): ReactNode {
  return (
    <div className="buttons">
      <span className="grow">
        <Name>{path}</Name> {!most && <span className="faint small">(no longer granted)</span>}
      </span>
      <Segments
        label={path}
        value={access ?? "none"}
        options={LEVELS.filter(({ id }) => id === "none" || id === access || id === most || most === "write")}
        onChange={(level) => onChange(level === "none" ? null : level)}
      />
    </div>
  );
}

interface NamesProps {
  title: string;
  noun: string;
  offered: string[];
  /** If this is absent, all of them are allowed. */
  chosen: string[] | null | undefined;
  onChange: (chosen: string[] | null) => void;
}

function Names({ title, noun, offered, chosen, onChange }: NamesProps): ReactNode {
  // A name that was chosen stays listed after it is unticked, even if nothing provides it any more.
  const [had] = useState(chosen ?? []);
  const names = [...new Set([...had, ...offered])];
  const tick = (name: string, ticked: string[]): ReactNode => {
    const whole = toolName(pluginOf(name), "*");
    const isCovered = name !== whole && ticked.includes(whole);
    return (
      <Tick
        key={name}
        isOn={isCovered || ticked.includes(name)}
        isDisabled={isCovered}
        onChange={(isOn) => onChange(isOn ? [...ticked, name] : ticked.filter((it) => it !== name))}
      >
        <Name>{name}</Name>
      </Tick>
    );
  };
  return (
    <Wants title={title}>
      <Tick isOn={!chosen} onChange={(isAll) => onChange(isAll ? null : had)}>
        Every {noun}, those added later too
      </Tick>
      {chosen && (
        <Portioned total={names.length} first={had.length + 12} noun={noun}>
          {(shown) => names.slice(0, shown).map((name) => tick(name, chosen))}
        </Portioned>
      )}
    </Wants>
  );
}

function Choices({ reach, onChange }: { reach: Ceiling; onChange: (reach: Ceiling) => void }): ReactNode {
  const grants = useGrants().data?.filter(({ to }) => !to) ?? [];
  const { tools } = callable(usePlugins().data ?? [], useServers().data?.servers);
  const skills = useSkills().data ?? [];
  const folders = new Map(Object.entries(reach.folders ?? {}));
  function setFolder(name: string, access: Access | null): void {
    const others = [...folders].filter(([it]) => it !== name);
    onChange({ ...reach, folders: Object.fromEntries(access ? [...others, [name, access]] : others) });
  }
  return (
    <div className="stack less-reach">
      <Wants title="Folders">
        {[...new Set([...grants.map(({ name }) => name), ...folders.keys()])].map((name) => (
          <Place
            key={name}
            path={`/local/${name}`}
            access={folders.get(name)}
            most={grants.find((it) => it.name === name)?.access}
            onChange={(access) => setFolder(name, access)}
          />
        ))}
        <Place
          path="/memories"
          access={reach.memories}
          most="write"
          onChange={(memories) => onChange({ ...reach, memories })}
        />
      </Wants>
      <Names
        title="Tools of plugins and servers"
        noun="tool"
        offered={tools.flatMap((name) => [toolName(pluginOf(name), "*"), name])}
        chosen={reach.tools}
        onChange={(next) => onChange({ ...reach, tools: next })}
      />
      <Names
        title="Skills"
        noun="skill"
        offered={skills.map(({ id }) => id)}
        chosen={reach.skills}
        onChange={(next) => onChange({ ...reach, skills: next })}
      />
    </div>
  );
}

export function ReachFields({
  reach,
  onChange,
}: {
  reach: Ceiling | null;
  onChange: (reach: Ceiling | null) => void;
}): ReactNode {
  const [last, setLast] = useState(NOTHING);
  function toggle(isOn: boolean): void {
    if (reach) setLast(reach);
    onChange(isOn ? last : null);
  }
  return (
    <>
      <Tick isOn={reach !== null} onChange={toggle}>
        Give it less access <small>Otherwise it has every folder, tool and skill that the agent has.</small>
      </Tick>
      {reach && <Choices reach={reach} onChange={onChange} />}
    </>
  );
}
