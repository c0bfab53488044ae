import type { ReactNode } from "react";
import { LeakWarning } from "../access/leak";
import { api, body, Problem } from "../api/client";
import type { PluginView } from "../api/schema";
import { Dialog, openDialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { canSendFilesOut, give, presentGiving, type Giving } from "./reach";
import { ReachFields } from "./ReachFields";
import { useReachDraft } from "./useReachDraft";

interface Present {
  plugin: PluginView;
  giving: Giving;
}

async function look(id: string): Promise<Present | undefined> {
  const [{ plugins }, { grants }] = await Promise.all([body(api.GET("/api/plugins")), body(api.GET("/api/grants"))]);
  const plugin = plugins.find((it) => it.id === id);
  return plugin && { plugin, giving: presentGiving(plugin, grants) };
}

/** Asks the server first: the page's plugins and grants arrive apart, so either may be behind. */
export async function editReach(id: string): Promise<void> {
  const present = await look(id);
  if (!present) throw new Problem("not-found", `${id} has been removed.`);
  openDialog(<EditReach {...present} />);
}

function EditReach({ plugin, giving: opened }: Present): ReactNode {
  const { id } = plugin;
  const { giving, setGiving, round, work, account } = useReachDraft(
    opened,
    async () => (await look(id))?.giving,
    (draft, done) => give(id, draft, done),
  );
  return (
    <Dialog title={`What ${id} may access`} size="medium" isSticky>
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
