import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { SkillView } from "../api/schema";
import { Button } from "../controls/Button";
import { Trouble } from "../controls/Trouble";
import { SchemaForm, valueOf, type Editing } from "../forms/SchemaForm";
import { blank, shapeOf } from "../forms/shape";
import { reveal } from "../text/reveal";
import { useDraft } from "./drafts";

interface Props {
  skill: SkillView;
  start: (input: unknown) => Promise<void>;
  /** Beside the button that starts it. */
  children: ReactNode;
}

export function SkillForm({ skill, start, children }: Props): ReactNode {
  const [draft, setDraft] = useDraft<Editing>("new", `input/${skill.id}`);
  const editing = draft ?? { value: blank(shapeOf(skill.schema)) ?? {} };
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => start(valueOf(editing)),
    onSuccess: () => setDraft(undefined),
  });
  return (
    <form
      className="composer skill-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate();
      }}
    >
      <div className="stack">
        <p className="faint">{reveal(skill.description)}</p>
        <SchemaForm title={`Input for ${skill.id}`} schema={skill.schema} editing={editing} onChange={setDraft} />
        <Trouble error={error ?? (skill.ready ? null : { message: skill.reason ?? "This skill is not ready." })} />
      </div>
      <div className="composer-tools">
        {children}
        <Button type="submit" look="primary" isPending={isPending}>
          Start
        </Button>
      </div>
    </form>
  );
}
