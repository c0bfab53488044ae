import { useState, type ReactNode } from "react";
import { LeakWarning } from "../access/leak";
import type { Grant, PluginView } from "../api/schema";
import { Dialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { canSendFilesOut, give, presentGiving } from "./reach";
import { ReachFields } from "./ReachFields";
import { useSteps } from "./useSteps";

export function EditReach({ plugin, grants }: { plugin: PluginView; grants: Grant[] }): ReactNode {
  const { id } = plugin;
  const [giving, setGiving] = useState(() => presentGiving(plugin, grants));
  const close = useClose();
  const [work, account] = useSteps((done) => give(id, giving, done).then(close));
  return (
    <Dialog title={`What ${id} may reach`} size="medium" isSticky>
      <Form
        verb="Save"
        work={work}
        foot={
          <>
            {canSendFilesOut(giving) && <LeakWarning />}
            {account}
          </>
        }
      >
        <ReachFields id={id} release={plugin} giving={giving} onChange={setGiving} />
      </Form>
    </Dialog>
  );
}
