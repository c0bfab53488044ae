import { useMutation } from "@tanstack/react-query";
import { ListPlus, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useSkills } from "../api/queries";
import type { Switch } from "../api/schema";
import { IconButton } from "../controls/Button";
import { Dialog, openDialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Picker } from "../controls/Picker";
import { Segments } from "../controls/Segments";
import { attempt } from "../controls/toast";
import { reveal } from "../text/reveal";
import { Name } from "../text/Words";
import { POSITIONS, setSwitch, type Position } from "./positions";
import "./switches.css";

function AddException({ tool }: { tool: string }): ReactNode {
  const skills = useSkills().data?.map(({ id }) => ({ id, label: id })) ?? [];
  const [chosen, choose] = useState<string>();
  const [position, setPosition] = useState<Position>("ask");
  const within = chosen ?? skills[0]?.id;
  const close = useClose();
  const work = useMutation({ mutationFn: () => setSwitch({ tool, within }, position), onSuccess: close });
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

function OnlyIn({ folders }: { folders: Switch["folders"] }): ReactNode {
  return folders && folders.length > 0 && <small> Allowed only in {reveal(folders.join(", "))}</small>;
}

interface Props {
  /** This is the tool's full name, as callers use it. */
  tool: string;
  /** This is the tool's name as the row shows it. */
  name: string;
  /** Switches of other tools are ignored. */
  switches: Switch[];
  children: ReactNode;
}

/** Shows a tool's switch, and the switches that override it within one skill. */
export function SwitchRow({ tool, name, switches, children }: Props): ReactNode {
  const own = switches.filter((it) => it.tool === tool);
  const segments = (within?: string): ReactNode => (
    <Segments
      label={within ? `${tool} within ${within}` : tool}
      value={own.find((it) => (it.within ?? undefined) === within)?.mode ?? "default"}
      options={POSITIONS}
      onChange={(position) => attempt(setSwitch({ tool, within }, position))}
    />
  );
  return (
    <li className="switched">
      {children}
      <OnlyIn folders={own.find((it) => !it.within)?.folders} />
      <div className="buttons">
        {segments()}
        <IconButton
          icon={ListPlus}
          label={`Switch ${name} within one skill`}
          onPress={() => openDialog(<AddException tool={tool} />)}
        />
      </div>
      {own
        .flatMap(({ within }) => within ?? [])
        .sort()
        .map((within) => (
          <div key={within} className="buttons exception">
            <span className="grow small">
              Within <Name>{within}</Name>
              <OnlyIn folders={own.find((it) => it.within === within)?.folders} />
            </span>
            {segments(within)}
            <IconButton
              icon={X}
              label={`Remove the switch of ${name} within ${within}`}
              onPress={() => attempt(setSwitch({ tool, within }, "default"))}
            />
          </div>
        ))}
    </li>
  );
}
