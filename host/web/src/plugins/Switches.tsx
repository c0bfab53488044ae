/** A plugin's tools and skills, each with the user's switch. */

import { useMutation } from "@tanstack/react-query";
import { ListPlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "../api/client";
import { useSkills } from "../api/queries";
import type { Calls, Mode, PluginView, Switch } from "../api/schema";
import { IconButton } from "../controls/Button";
import { closeDialog, Dialog, openDialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Picker } from "../controls/Picker";
import { Portioned } from "../controls/Portioned";
import { Segments } from "../controls/Segments";
import { attempt } from "../controls/toast";
import { Name } from "../text/Words";
import { CallableFace, callablesOf, type Callable } from "./Contents";
import { skillName, toolName } from "./names";

type Position = Mode | "default";

const POSITIONS: { id: Position; label: string }[] = [
  { id: "default", label: "Default" },
  { id: "allow", label: "Allow" },
  { id: "ask", label: "Ask" },
  { id: "off", label: "Off" },
];

function setSwitch({ tool: name, within }: Calls, position: Position): Promise<unknown> {
  const mode = position === "default" ? null : position;
  return api.PUT("/api/tools/{name}/switch", { params: { path: { name } }, body: { mode, within } });
}

function AddException({ tool }: { tool: string }): ReactNode {
  const skills = useSkills().data?.map(({ id }) => ({ id, label: id })) ?? [];
  const [chosen, choose] = useState<string>();
  const [position, setPosition] = useState<Position>("ask");
  const within = chosen ?? skills[0]?.id;
  const work = useMutation({ mutationFn: () => setSwitch({ tool, within }, position), onSuccess: closeDialog });
  return (
    <Dialog title="Switch it within one skill">
      <Form verb="Save" work={work} isDisabled={!within}>
        <p>
          This holds in place of the usual switch when <Name>{tool}</Name> is called within:
        </p>
        <Picker label="Skill" value={within ?? ""} options={skills} onChange={choose} />
        <Segments label="Switch" value={position} options={POSITIONS.slice(1)} onChange={setPosition} />
      </Form>
    </Dialog>
  );
}

function Row({ it, tool, switches }: { it: Callable; tool: string; switches: Switch[] }): ReactNode {
  const segments = (within?: string): ReactNode => (
    <Segments
      label={within ? `${tool} within ${within}` : tool}
      value={switches.find((other) => (other.within ?? undefined) === within)?.mode ?? "default"}
      options={POSITIONS}
      onChange={(position) => attempt(setSwitch({ tool, within }, position))}
    />
  );
  return (
    <li className="switched">
      <CallableFace it={it} />
      <div className="buttons">
        {segments()}
        <IconButton
          icon={ListPlus}
          label={`Switch ${it.name} within one skill`}
          onPress={() => openDialog(<AddException tool={tool} />)}
        />
      </div>
      {switches
        .flatMap(({ within }) => within ?? [])
        .sort()
        .map((within) => (
          <div key={within} className="buttons exception">
            <span className="grow small">
              Within <Name>{within}</Name>
            </span>
            {segments(within)}
          </div>
        ))}
    </li>
  );
}

export function Switches({ plugin: { id, contents, switches } }: { plugin: PluginView }): ReactNode {
  const all = callablesOf(contents);
  if (all.length === 0) return null;
  return (
    <>
      <p className="faint small">
        Default follows the plugin's own rules. Allow never asks, Ask always does, and Off refuses every call.
      </p>
      <Portioned total={all.length} first={30} noun="tool">
        {(shown) => (
          <ul className="entries">
            {all.slice(0, shown).map((it) => {
              const tool = (it.kind === "skill" ? skillName : toolName)(id, it.name);
              return (
                <Row
                  key={`${it.kind} ${tool}`}
                  it={it}
                  tool={tool}
                  switches={switches.filter((other) => other.tool === tool)}
                />
              );
            })}
          </ul>
        )}
      </Portioned>
    </>
  );
}
