import { useState, type ReactNode } from "react";
import { useServers } from "../api/queries";
import type { ServerView } from "../api/schema";
import { Caution } from "../controls/Caution";
import { Dialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { useSteps } from "../plugins/useSteps";
import { give, presentGiving } from "./reach";
import { FolderLimits, ReachFields } from "./ReachFields";

export function EditReach({ opened }: { opened: ServerView }): ReactNode {
  // What its config names is known only once it has been started.
  const server = useServers().data?.servers.find(({ id }) => id === opened.id) ?? opened;
  const [giving, setGiving] = useState(() => presentGiving(opened));
  const close = useClose();
  const [work, account] = useSteps((done) => give(server, giving, done).then(close));
  return (
    <Dialog title={`What ${server.id} may reach`} size="medium" isSticky>
      <Form verb="Save" work={work} foot={account}>
        {server.confinement === "none" && <Caution>None of this holds while the server is not confined.</Caution>}
        <ReachFields server={server} giving={giving} onChange={setGiving} />
        {!server.remote && <FolderLimits />}
      </Form>
    </Dialog>
  );
}
