import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, body } from "../api/client";
import type { Sight, SkillForm } from "../api/schema";
import { ModelPicker } from "../compose/ModelPicker";
import { Lines } from "../controls/Lines";
import { Segments } from "../controls/Segments";
import { Trouble } from "../controls/Trouble";
import { ApprovalPicker } from "./ApprovalPicker";
import { withTools, type Rules } from "./rules";
import { ToolPicker } from "./ToolPicker";

const FOLDER_ACCESS: { id: Sight; label: string; means: string }[] = [
  { id: "all", label: "All", means: "It has the agent's folders, as they are granted." },
  { id: "read", label: "Read", means: "It can read the agent's folders, and change nothing there." },
  { id: "none", label: "None", means: "It has none of your folders." },
];

interface Props {
  form: SkillForm;
  idleRules: Rules;
  onChange: (form: SkillForm, idleRules?: Rules) => void;
}

export function FormFields({ form, idleRules, onChange }: Props): ReactNode {
  const { description = "", prompt = "", model, folders = "all", tools = [], interrupt_on: rules = {} } = form;
  const { data: choices, error } = useQuery({
    queryKey: ["tools"],
    queryFn: async () => (await body(api.GET("/api/tools"))).tools,
  });
  return (
    <>
      <Lines
        label="Description"
        about="The agent reads this to decide when to use the skill."
        required
        value={description}
        onChange={(next) => onChange({ ...form, description: next })}
      />
      <Lines label="Instructions" rows={6} value={prompt} onChange={(next) => onChange({ ...form, prompt: next })} />
      <div className="halves">
        <div className="field">
          <span>Model</span>
          <ModelPicker
            look="plain"
            none="That of its thread"
            model={model}
            onChange={(id) => onChange({ ...form, model: id })}
          />
        </div>
        <div className="field">
          <span>Folders</span>
          <Segments
            label="Folders"
            value={folders}
            options={FOLDER_ACCESS}
            onChange={(id) => onChange({ ...form, folders: id })}
          />
          <small>{FOLDER_ACCESS.find(({ id }) => id === folders)?.means}</small>
        </div>
      </div>
      <Trouble error={error} />
      {choices && (
        <div className="halves ruled-off">
          <ToolPicker
            choices={choices}
            tools={tools}
            onChange={(next) => onChange(...withTools(form, idleRules, next, choices))}
          />
          <ApprovalPicker
            choices={choices}
            tools={tools}
            rules={rules}
            onChange={(next) => onChange({ ...form, interrupt_on: next })}
          />
        </div>
      )}
    </>
  );
}
