/** This dialog has the model write a skill, which then opens in the editor. */

import { useMutation } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, body } from "../api/client";
import { useDraft } from "../compose/drafts";
import { ModelPicker } from "../compose/ModelPicker";
import { Caution } from "../controls/Caution";
import { Dialog, openDialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Lines } from "../controls/Lines";
import { useStored } from "../stored";
import { draftKey, hasChanges, type Draft } from "./draft";
import { Editor } from "./Editor";

export function DraftWithModel(): ReactNode {
  const [wish = "", setWish] = useDraft<string>("skills", "wish");
  const [unsaved, keep] = useStored<Draft>(draftKey());
  const [model, setModel] = useState<string | null>(null);
  const work = useMutation({ mutationFn: () => body(api.POST("/api/skill-drafts", { body: { wish, model } })) });
  // This is passed to `mutate`, so that it doesn't run once the dialog has been closed.
  function onSuccess(written: Pick<Draft, "id" | "form">): void {
    keep({ ...written, mode: "form" });
    setWish(undefined);
    openDialog(<Editor isDrafted />);
  }
  return (
    <Dialog title="Draft a skill with the model" size="medium" isSticky>
      <Form
        verb="Draft it"
        work={{ ...work, mutate: () => work.mutate(undefined, { onSuccess }) }}
        isDisabled={!wish.trim()}
      >
        <Lines
          label="What should the skill do?"
          about="The model fills in the form, and picks from the tools that are here. Nothing is saved until you save it."
          autoFocus
          rows={4}
          value={wish}
          onChange={(next) => setWish(next || undefined)}
        />
        <div className="buttons">
          <ModelPicker model={model} onChange={setModel} />
        </div>
        {hasChanges(unsaved) && <Caution>This replaces the new skill that you have begun and not saved.</Caution>}
        {work.isPending && (
          <p className="notice" role="status">
            <LoaderCircle className="spin" /> The model is writing it.
          </p>
        )}
      </Form>
    </Dialog>
  );
}
