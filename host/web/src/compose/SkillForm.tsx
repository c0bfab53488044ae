import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { SkillView } from "../api/schema";
import { Attach, attachPasted } from "../attachments/Attach";
import { UploadList } from "../attachments/UploadList";
import { sendWithFiles } from "../attachments/uploads";
import { Button } from "../controls/Button";
import { BareForm } from "../controls/Form";
import { Trouble } from "../controls/Trouble";
import { SchemaForm, valueOf, type Editing } from "../forms/SchemaForm";
import { blank, shapeOf } from "../forms/shape";
import { reveal } from "../text/reveal";
import { useDraft } from "./drafts";

interface Props {
  skill: SkillView;
  start: (input: unknown, attachments: string[]) => Promise<void>;
  /** The children appear beside the Start button. */
  children: ReactNode;
}

export function SkillForm({ skill, start, children }: Props): ReactNode {
  const [draft, setDraft] = useDraft<Editing>("new", `input/${skill.id}`);
  const editing = draft ?? { value: blank(shapeOf(skill.schema)) ?? {} };
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => {
      const input = valueOf(editing);
      return sendWithFiles("new", (attachments) => start(input, attachments));
    },
    onSuccess: () => setDraft(undefined),
  });
  return (
    <BareForm
      className="composer skill-form"
      onPaste={(event) => attachPasted("new", event)}
      onSubmit={() => !isPending && mutate()}
    >
      <div className="stack">
        <p className="faint">{reveal(skill.description)}</p>
        <SchemaForm title={`Input for ${skill.id}`} schema={skill.schema} editing={editing} onChange={setDraft} />
        <Trouble error={error ?? skill.trouble} />
      </div>
      <UploadList owner="new" isSending={isPending} />
      <div className="composer-tools">
        <Attach owner="new" />
        {children}
        <Button type="submit" look="primary" isPending={isPending}>
          Start
        </Button>
      </div>
    </BareForm>
  );
}
