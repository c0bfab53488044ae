import type { ReactNode } from "react";
import { useServers } from "../api/queries";
import type { ServerView } from "../api/schema";
import { Caution } from "../controls/Caution";
import { Dialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { useReachDraft } from "../plugins/useReachDraft";
import { FolderLimits } from "./cautions";
import { currentReach, fetchServer, give, type ReachDraft } from "./reach";
import { ReachFields } from "./ReachFields";

async function look(id: string): Promise<ReachDraft | undefined> {
  const server = await fetchServer(id);
  return server && currentReach(server);
}

export function EditReach({ opened }: { opened: ServerView }): ReactNode {
  // The paths that a server's config names are known only once it has started, so this follows the live server.
  const server = useServers().data?.servers.find(({ id }) => id === opened.id) ?? opened;
  const { draft, setDraft, round, work, stepsDone } = useReachDraft(
    currentReach(opened),
    () => look(opened.id),
    (next, done) => give(server, next, done),
  );
  return (
    <Dialog title={`What ${server.id} may access`} size="medium" isSticky>
      <Form verb="Save" work={work} foot={stepsDone}>
        {server.confinement === "none" && <Caution>None of this holds while the server is not confined.</Caution>}
        <ReachFields key={round} server={server} draft={draft} onChange={setDraft} />
        {!server.remote && <FolderLimits />}
      </Form>
    </Dialog>
  );
}
