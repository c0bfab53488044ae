import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, body, byId, hasCode } from "../api/client";
import { refresh } from "../api/queries";
import type { SkillDetail, SkillForm, SkillText } from "../api/schema";
import { Button } from "../controls/Button";
import { Caution } from "../controls/Caution";
import { Dialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Line } from "../controls/Line";
import { Lines } from "../controls/Lines";
import { Segments } from "../controls/Segments";
import { Trouble } from "../controls/Trouble";
import { skillPath } from "../settings/paths";
import { useStored } from "../stored";
import { reveal } from "../text/reveal";
import { draftKey, hasChanges, TEMPLATE, UNTOUCHED, type Draft } from "./draft";
import { FormFields } from "./FormFields";

const MODES: { id: Draft["mode"]; label: string }[] = [
  { id: "form", label: "Form" },
  { id: "text", label: "Text" },
];

interface Props {
  /** `opened` is absent for a new skill. */
  opened?: SkillDetail;
  /** This is true if the model has just written the draft. */
  isDrafted?: boolean;
}

export function Editor({ opened, isDrafted }: Props): ReactNode {
  const [kept, keep] = useStored<Draft>(draftKey(opened?.id));
  const close = useClose();
  const [wasKept] = useState(hasChanges(kept));
  const draft = { ...UNTOUCHED, ...kept, revision: (hasChanges(kept) ? kept : opened)?.revision };
  const change = (part: Partial<Draft>): void => keep({ ...draft, ...part });
  const [form, text] = [draft.form ?? opened?.form ?? {}, draft.text ?? opened?.text ?? TEMPLATE];
  const isForm = draft.mode === "form" && (!opened || Boolean(opened.form ?? draft.form));
  const id = opened?.id ?? draft.id.trim();

  function discard(): void {
    close();
    keep(undefined);
  }

  /** Writes the form's changes into the text. Without changes, it reads the text as a form. */
  function convert(changes?: SkillForm): Promise<SkillText> {
    const base = draft.text ?? opened?.text ?? "";
    return body(
      api.POST("/api/skills/{id}/conversion", { ...byId(id || "new-skill"), body: { text: base, form: changes } }),
    );
  }

  const turn = useMutation({
    async mutationFn(mode: Draft["mode"]) {
      if (mode === "text")
        change({ mode, form: undefined, ...(draft.form && { text: (await convert(draft.form)).text }) });
      else
        change({
          mode,
          form: draft.text === undefined && (!opened || opened.form) ? undefined : ((await convert()).form ?? {}),
        });
    },
  });

  const work = useMutation({
    async mutationFn(isForced: boolean) {
      const { revision } = isForced ? await body(api.GET("/api/skills/{id}", byId(id))) : draft;
      const file = !isForm ? { text } : draft.text === undefined ? { form } : { text: (await convert(form)).text };
      await api.PUT("/api/skills/{id}", { ...byId(id), body: { ...file, revision } });
      await refresh(["skills"]);
      discard();
      navigate(skillPath(id), { replace: opened !== undefined });
    },
  });

  return (
    <Dialog
      title={opened ? `Edit ${reveal(id)}` : "New skill"}
      size="large"
      isSticky
      tools={<Segments label="Edit as" value={isForm ? "form" : "text"} options={MODES} onChange={turn.mutate} />}
    >
      <Form
        verb={opened && opened.source !== "user" ? "Save my copy" : "Save"}
        cancel={hasChanges(kept) ? "Discard" : "Cancel"}
        onCancel={discard}
        work={{ ...work, mutate: () => work.mutate(false) }}
        otherwise={
          opened && hasCode(work.error, "conflict") && <Button onPress={() => work.mutate(true)}>Save over it</Button>
        }
      >
        {opened && opened.source !== "user" && (
          <Caution>
            Saving makes your own copy, which takes this skill's place and gets none of its updates. Your copy has the
            agent's folders{opened.source === "plugin" && ", and not just those that you gave the plugin"}, unless you
            choose less.
          </Caution>
        )}
        {wasKept && (
          <p className="faint small">
            {isDrafted
              ? "The model wrote this. Check its instructions and tools: nothing is saved until you save it."
              : "These are the changes that you had not saved."}
          </p>
        )}
        <Trouble error={turn.error} />
        {!opened && (
          <Line
            label="Id"
            about="The name of its folder, such as weekly-report."
            autoFocus
            required
            pattern="\s*[^.\/*\s][^\/*]*"
            title="It doesn't start with a dot, and holds no / or *."
            value={draft.id}
            onChange={(next) => change({ id: next })}
          />
        )}
        {isForm ? (
          <FormFields
            form={form}
            idleRules={draft.idleRules ?? {}}
            onChange={(next, idleRules = draft.idleRules ?? {}) => change({ form: next, idleRules })}
          />
        ) : (
          <Lines
            label="The whole file"
            about={
              opened && !opened.form
                ? reveal(`${opened.trouble?.message ?? ""} ${opened.trouble?.hint ?? ""}`.trim())
                : undefined
            }
            isCode
            rows={14}
            value={text}
            onChange={(next) => change({ text: next })}
          />
        )}
      </Form>
    </Dialog>
  );
}
