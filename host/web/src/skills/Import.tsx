/** These dialogs import a SKILL.md or a ZIP, ask about ids that are taken, and show what was imported. */

import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { api, body, Problem } from "../api/client";
import { refresh } from "../api/queries";
import type { Imported as Outcome, SkillDetail } from "../api/schema";
import { Clashes, keepingBoth, type Choices } from "../clashes/Clashes";
import { closeDialog, Dialog, DoneButton, openDialog } from "../controls/Dialog";
import { Form } from "../controls/Form";

import { Portioned } from "../controls/Portioned";
import { toast } from "../controls/toast";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { skillPath } from "../settings/paths";
import { reveal } from "../text/reveal";
import { Words } from "../text/Words";
import { Capabilities } from "./Capabilities";
import { Readiness } from "./Readiness";
import { SkillTags } from "./SkillTags";

/** Imports a file. Without `choices`, it first asks what to do about any id that is taken. */
async function upload(file: File, choices?: Choices): Promise<void> {
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Problem("invalid", "The browser can't read that.", "If it is a folder, make a ZIP of it.");
  });
  const send = (dry_run: boolean): Promise<Outcome> =>
    body(
      api.POST("/api/skill-imports", {
        params: { query: { name: file.name, dry_run, choices: JSON.stringify(choices ?? {}) } },
        headers: { "content-type": "application/octet-stream" },
        body: bytes,
        bodySerializer: (it) => it,
      }),
    );
  const clashes = choices ? [] : ((await send(true)).clashes ?? []);
  if (clashes.length > 0) {
    openDialog(<IdTaken file={file} clashes={clashes} />);
    return;
  }
  openDialog(<Imported skills={(await send(false)).skills} />);
  await refresh(["skills"]);
}

export function startImport([file, ...more]: File[]): void {
  if (more.length > 0) toast({ message: "Import one file at a time.", hint: "One ZIP may hold several skills." });
  if (!file || more.length > 0) return;
  const title = `Import ${reveal(file.name)}`;
  openDialog(
    <Dialog title={title} size="medium" isSticky>
      <p className="faint" role="status">
        Importing it.
      </p>
    </Dialog>,
  );
  upload(file).catch((error: unknown) =>
    openDialog(
      <Dialog title={title} size="medium">
        <Trouble error={error as Error} />
        <DoneButton />
      </Dialog>,
    ),
  );
}

function IdTaken({ file, clashes }: { file: File; clashes: string[] }): ReactNode {
  const [choices, setChoices] = useState(keepingBoth(clashes));
  const work = useMutation({ mutationFn: () => upload(file, choices) });
  return (
    <Dialog title={`Import ${reveal(file.name)}`} size="medium">
      <Form verb="Import" work={work}>
        <Clashes choices={choices} onChange={setChoices} />
      </Form>
    </Dialog>
  );
}

function Imported({ skills }: { skills: SkillDetail[] }): ReactNode {
  return (
    <Dialog title={`Imported ${counted(skills.length, "skill")}`} size="medium">
      <Portioned total={skills.length} first={10} noun="skill">
        {(shown) =>
          skills.slice(0, shown).map((it) => (
            <section key={it.id} className="want" aria-label={it.id}>
              <div className="lines">
                <p>
                  <Link href={skillPath(it.id)} onClick={closeDialog}>
                    {reveal(it.id)}
                  </Link>{" "}
                  <SkillTags skill={it} />
                </p>
                <Words>{it.description}</Words>
              </div>
              <Readiness skill={it} />
              <Capabilities detail={it} />
            </section>
          ))
        }
      </Portioned>
      <DoneButton />
    </Dialog>
  );
}
