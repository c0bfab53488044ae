/** This lists what a specialist can do, according to its current file. */

import type { ReactNode } from "react";
import type { SkillDetail } from "../api/schema";
import { Portioned } from "../controls/Portioned";
import { Properties } from "../controls/Properties";
import { Name } from "../text/Words";

function foldersOf({ folders, source }: SkillDetail): string {
  if (folders === "none") return "None of your folders";
  const whose = source === "plugin" ? "Those of its plugin" : "The agent's";
  return folders === "read" ? `${whose}, to read only` : whose;
}

function Names({ names, noun }: { names: string[]; noun: string }): ReactNode {
  return (
    <Portioned total={names.length} first={24} noun={noun}>
      {(shown) => (
        <span className="names">
          {names.slice(0, shown).map((name) => (
            <Name key={name}>{name}</Name>
          ))}
        </span>
      )}
    </Portioned>
  );
}

export function Capabilities({ detail }: { detail: SkillDetail }): ReactNode {
  const { form, tools, scripts, file } = detail;
  const asks = Object.entries(form?.interrupt_on ?? {}).flatMap(([name, rule]) => (rule ? [name] : []));
  // A server that hasn't connected has no tools yet, so the file's own names count too.
  const named = form?.tools ?? [];
  const facts = {
    Tools: tools.length > 0 ? <Names names={tools} noun="tool" /> : form && named.length === 0 && "Only the file tools",
    Declared: named.length > 0 && <Names names={named} noun="name" />,
    Approvals: asks.length > 0 && <Names names={asks} noun="rule" />,
    "Except, by your switch": detail.allowed.length > 0 && <Names names={detail.allowed} noun="tool" />,
    Scripts: scripts.length > 0 && <Names names={scripts} noun="script" />,
    Folders: form && foldersOf(detail),
    Model: form?.model && <Name>{form.model}</Name>,
    File: file && <Name>{file}</Name>,
  };
  return <Properties className="capabilities" of={facts} />;
}
