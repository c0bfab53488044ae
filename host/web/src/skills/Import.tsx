/** Importing a SKILL.md or a ZIP: what stands in its way, and then what it has brought. */

import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { api, body, hasCode, Problem } from "../api/client";
import { refresh } from "../api/queries";
import type { SkillDetail } from "../api/schema";
import { Button } from "../controls/Button";
import { closeDialog, Dialog, openDialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Line } from "../controls/Line";
import { Portioned } from "../controls/Portioned";
import { toast } from "../controls/toast";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { skillPath } from "../settings/paths";
import { reveal } from "../text/reveal";
import { Words } from "../text/Words";
import { Powers } from "./Powers";
import { Readiness } from "./Readiness";
import { SkillTags } from "./SkillTags";

interface Terms {
  id?: string;
  replace?: boolean;
}

async function upload(file: File, terms: Terms = {}): Promise<void> {
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Problem("invalid", "The browser can't read that.", "If it is a folder, make a ZIP of it.");
  });
  const { skills } = await body(
    api.POST("/api/skill-imports", {
      params: { query: { name: file.name, ...terms } },
      headers: { "content-type": "application/octet-stream" },
      body: bytes,
      bodySerializer: (it) => it,
    }),
  );
  openDialog(<Imported skills={skills} />);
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
        {hasCode(error, "conflict") ? (
          <Taken file={file} conflict={error as Problem} />
        ) : (
          <>
            <Trouble error={error as Error} />
            <Done />
          </>
        )}
      </Dialog>,
    ),
  );
}

function Done(): ReactNode {
  return (
    <div className="buttons end">
      <Button look="primary" onPress={closeDialog}>
        Done
      </Button>
    </div>
  );
}

function Taken({ file, conflict }: { file: File; conflict: Problem }): ReactNode {
  const [id, setId] = useState("");
  const work = useMutation({ mutationFn: (terms: Terms) => upload(file, terms) });
  return (
    <Form
      verb="Import with this id"
      work={{ ...work, mutate: () => work.mutate({ id: id.trim() }) }}
      isDisabled={!id.trim()}
      otherwise={
        <Button isPending={work.isPending} isDisabled={id.trim() !== ""} onPress={() => work.mutate({ replace: true })}>
          Replace mine
        </Button>
      }
    >
      <p>
        {reveal(conflict.message)} {conflict.hint} Replacing deletes the files that yours has now.
      </p>
      <Line label="Another id" value={id} onChange={setId} />
    </Form>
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
              <Powers detail={it} />
            </section>
          ))
        }
      </Portioned>
      <Done />
    </Dialog>
  );
}
