/** This dialog follows a new config. It asks which tools only read, and offers the folders and files that it names. */

import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { useServers } from "../api/queries";
import type { Added as Result, ServerView } from "../api/schema";
import { Caution } from "../controls/Caution";
import { closeDialog, Dialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Refused } from "../controls/Refused";
import { useSteps } from "../plugins/useSteps";
import { serverPath } from "../settings/paths";
import { reveal } from "../text/reveal";
import { FolderLimits } from "./cautions";
import { give, currentReach, type ReachDraft } from "./reach";
import { ReachFields } from "./ReachFields";
import { Reads, useReadsDraft } from "./Reads";
import { ServerReason, ServerTags } from "./ServerTags";

export function Added({ added, verb = "Added" }: { added: Result; verb?: string }): ReactNode {
  const { ids, secrets, warning, refused = [] } = added;
  const all = useServers().data?.servers ?? [];
  const servers = ids.flatMap((id) => all.find((it) => it.id === id) ?? []);
  const [changed, setChanged] = useState(new Map<string, ReachDraft>());
  const reads = useReadsDraft();
  const hasChanges = changed.size > 0 || reads.ticks.size > 0;
  const close = useClose();
  const [work, stepsDone] = useSteps(async (done) => {
    await reads.confirmChanged();
    for (const server of servers) {
      const draft = changed.get(server.id);
      if (draft) await give(server, draft, done);
    }
    close();
  });
  const hasOffers = ({ id, suggestions }: ServerView): boolean => suggestions.length > 0 || changed.has(id);
  return (
    <Dialog title={`${verb} ${ids.join(", ") || "nothing"}`} size="medium" isSticky>
      <Form verb={hasChanges ? "Save" : "Done"} cancel={hasChanges && "Give nothing"} work={work} foot={stepsDone}>
        <Refused reasons={refused} />
        {secrets.length > 0 && (
          <p>
            Its secrets have been moved out of the config, and variables stand in for them:{" "}
            <code className="plain-text">{reveal(secrets.join(", "))}</code>.
          </p>
        )}
        {warning && <Caution>{warning}</Caution>}
        {servers.map((it) => (
          <section key={it.id} className="group ruled-off" aria-label={it.id}>
            <div className="lines">
              <h3>
                <Link href={serverPath(it.id)} onClick={closeDialog}>
                  {it.id}
                </Link>{" "}
                <ServerTags server={it} />
              </h3>
              <ServerReason server={it} />
            </div>
            <Reads server={it} draft={reads} />
            {hasOffers(it) && (
              <ReachFields
                server={it}
                draft={changed.get(it.id) ?? currentReach(it)}
                onChange={(draft) => setChanged(new Map(changed).set(it.id, draft))}
              />
            )}
          </section>
        ))}
        {servers.some(hasOffers) && <FolderLimits />}
      </Form>
    </Dialog>
  );
}
