import type { ReactNode } from "react";
import type { PluginView } from "../api/schema";
import { LongList } from "../controls/LongList";
import { SwitchRow } from "../switches/SwitchRow";
import { CallableFace, callablesOf } from "./Contents";
import { skillName, toolName } from "./names";

export function Switches({ plugin: { id, contents, switches } }: { plugin: PluginView }): ReactNode {
  const all = callablesOf(contents);
  if (all.length === 0) return null;
  return (
    <>
      <p className="faint small">
        Default follows the plugin's own rules. Allow asks only where the rule of a skill that calls it does, Ask always
        does, and Off refuses every call.
      </p>
      <LongList items={all} first={30} noun="tool" className="entries">
        {(it) => {
          const tool = (it.kind === "skill" ? skillName : toolName)(id, it.name);
          return (
            <SwitchRow key={`${it.kind} ${tool}`} tool={tool} name={it.name} switches={switches}>
              <CallableFace it={it} />
            </SwitchRow>
          );
        }}
      </LongList>
    </>
  );
}
