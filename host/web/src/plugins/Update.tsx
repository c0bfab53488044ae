import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, body, byId } from "../api/client";
import type { NewRelease, PluginView } from "../api/schema";
import { Dialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { toast } from "../controls/toast";
import { Progress, SourceFields, wantedOf, type Origin } from "./Source";

/** Updates a plugin. An update that waits for consent gets no toast, because the plugin's page shows it. */
export async function update({ id, source: old }: PluginView, { source, digest }: NewRelease): Promise<void> {
  // Naming a source ends a watch, even if it is the same one.
  const release = { source: source === old ? undefined : source, digest };
  const { changed, more } = await body(api.POST("/api/plugins/{id}/update", { ...byId(id), body: release }));
  if (more.length === 0) toast({ message: changed ? `${id} is updated.` : `${id} is up to date.` });
}

export function Update({ plugin }: { plugin: PluginView }): ReactNode {
  const [origin, setOrigin] = useState<Origin>({ source: plugin.source, digest: "" });
  const close = useClose();
  const work = useMutation({ mutationFn: () => update(plugin, wantedOf(origin)), onSuccess: close });
  return (
    <Dialog title={`Update ${plugin.id}`} size="medium">
      <Form verb="Update" work={work} foot={work.isPending && <Progress source={origin.source} />}>
        <p>The new code keeps all that this plugin was given. If it wants more, it waits for your consent.</p>
        <SourceFields origin={origin} onChange={setOrigin} />
      </Form>
    </Dialog>
  );
}
