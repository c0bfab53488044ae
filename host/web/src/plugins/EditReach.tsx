import type { ReactNode } from "react";
import { LeakWarning } from "../access/leak";
import { api, body, Problem } from "../api/client";
import type { PluginView } from "../api/schema";
import { Dialog, openDialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { canSendFilesOut, give, currentReach, type ReachDraft } from "./reach";
import { ReachFields } from "./ReachFields";
import { useReachDraft } from "./useReachDraft";

interface Present {
  plugin: PluginView;
  draft: ReachDraft;
}

async function look(id: string): Promise<Present | undefined> {
  const [{ plugins }, { grants }] = await Promise.all([body(api.GET("/api/plugins")), body(api.GET("/api/grants"))]);
  const plugin = plugins.find((it) => it.id === id);
  return plugin && { plugin, draft: currentReach(plugin, grants) };
}

/** Fetches before it opens the dialog, because the cached plugins and grants arrive apart and either may be stale. */
export async function editReach(id: string): Promise<void> {
  const present = await look(id);
  if (!present) throw new Problem("not-found", `${id} has been removed.`);
  openDialog(<EditReach {...present} />);
}

function EditReach({ plugin, draft: opened }: Present): ReactNode {
  const { id } = plugin;
  const { draft, setDraft, round, work, stepsDone } = useReachDraft(
    opened,
    async () => (await look(id))?.draft,
    (next, done) => give(id, next, done),
  );
  return (
    <Dialog title={`What ${id} may access`} size="medium" isSticky>
      <Form
        verb="Save"
        work={work}
        foot={
          <>
            {canSendFilesOut(draft) && <LeakWarning />}
            {stepsDone}
          </>
        }
      >
        <ReachFields key={round} id={id} release={plugin} draft={draft} onChange={setDraft} />
      </Form>
    </Dialog>
  );
}
