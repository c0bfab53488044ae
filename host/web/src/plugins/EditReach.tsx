import type { ReactNode } from "react";
import { LeakWarning } from "../access/leak";
import { api, body } from "../api/client";
import type { Grant, PluginView } from "../api/schema";
import { Dialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { canSendFilesOut, give, presentGiving, type Giving } from "./reach";
import { ReachFields } from "./ReachFields";
import { useReachDraft } from "./useReachDraft";

async function look(id: string): Promise<Giving | undefined> {
  const [{ plugins }, { grants }] = await Promise.all([body(api.GET("/api/plugins")), body(api.GET("/api/grants"))]);
  const plugin = plugins.find((it) => it.id === id);
  return plugin && presentGiving(plugin, grants);
}

export function EditReach({ plugin, grants }: { plugin: PluginView; grants: Grant[] }): ReactNode {
  const { id } = plugin;
  const { giving, setGiving, round, work, account } = useReachDraft(
    presentGiving(plugin, grants),
    () => look(id),
    (draft, done) => give(id, draft, done),
  );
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
        <ReachFields key={round} id={id} release={plugin} giving={giving} onChange={setGiving} />
      </Form>
    </Dialog>
  );
}
