import { useEffect, useRef, type ReactNode } from "react";
import { api, body } from "../api/client";
import { useModels, useOverview, useSkills } from "../api/queries";
import type { NewThread } from "../api/schema";
import { Trouble } from "../controls/Trouble";
import { BackButton } from "../frame/BackButton";
import { useCommand } from "../frame/commands";
import { closeThread, go, here, usePlace } from "../frame/place";
import { store, useStored } from "../stored";
import { reveal } from "../text/reveal";
import { Words } from "../text/Words";
import { Composer } from "./Composer";
import { useDraft } from "./drafts";
import { FirstSteps } from "./FirstSteps";
import { ModelPicker } from "./ModelPicker";
import { SkillForm } from "./SkillForm";
import { SkillPicker } from "./SkillPicker";

export function chooseSkill(id: string): void {
  store("draft/new/skill", id);
  go({ box: here().box, isNew: true });
}

export async function startThread(thread: NewThread, box = "all"): Promise<void> {
  const { id } = await body(api.POST("/api/threads", { body: thread }));
  go({ box, thread: id });
}

export function NewTask(): ReactNode {
  const { isNew } = usePlace();
  const [skillId, setSkillId] = useDraft<string>("new", "skill");
  const [wanted, setModel] = useStored<string>("model");
  const skills = useSkills().data ?? [];
  const models = useModels().data;
  const isFirst = useOverview().data?.all === 0;
  const skill = skills.find(({ id }) => id === skillId);
  // One that was picked long ago may be gone.
  const model = wanted !== undefined && models?.models.includes(wanted) ? wanted : undefined;

  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => (isNew ? field.current?.focus() : undefined), [isNew]);
  useCommand("reply", () => field.current?.focus());

  const startSkill = (id: string, input: unknown): Promise<void> =>
    startThread({ skill: id, input, model }).then(() => setSkillId(undefined));

  const choices = (
    <>
      <SkillPicker skills={skills} chosen={skill} onChange={setSkillId} />
      <ModelPicker model={model} onChange={setModel} />
    </>
  );
  return (
    <div className="pane">
      <div className="scroller">
        <div className="column stack page new-page">
          <div>
            <div className="buttons">
              <BackButton onPress={closeThread} />
              <h2>{isFirst ? "Welcome to Calzone" : "What should be done?"}</h2>
            </div>
            <p className="faint">
              Hand over a task and leave. Finished work lands in Unread, and decisions wait in Action.
            </p>
          </div>
          {skill?.kind === "component" ? (
            <SkillForm key={skill.id} skill={skill} start={(input) => startSkill(skill.id, input)}>
              {choices}
            </SkillForm>
          ) : (
            <Composer
              ref={field}
              owner="new"
              label="Task"
              placeholder={skill ? `Describe the task for ${reveal(skill.id)}` : "Describe the task"}
              verb="Start"
              send={(prompt) =>
                skill ? startSkill(skill.id, { description: prompt }) : startThread({ prompt, model })
              }
            >
              {choices}
            </Composer>
          )}
          {skill && skill.kind !== "component" && (
            <>
              <Words>{skill.description}</Words>
              <Trouble error={skill.reason ? { message: reveal(skill.reason) } : null} />
            </>
          )}
          <FirstSteps />
        </div>
      </div>
    </div>
  );
}
