import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import type { Inspection, PluginView } from "../api/schema";
import { Button } from "../controls/Button";
import { useClose } from "../controls/Dialog";
import { Trouble } from "../controls/Trouble";
import { Name } from "../text/Words";
import { More } from "./Contents";
import { pluginPath } from "./names";
import { update } from "./Update";

/** Says that another plugin has the id under which a release would be installed, and offers an update if it can. */
export function IdTaken({ release, other }: { release: Inspection; other: PluginView }): ReactNode {
  const { source, digest } = release;
  const close = useClose();
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => update(other, { source, digest: `sha256:${digest}` }).then(close),
    onSuccess: () => navigate(pluginPath(other.id)),
  });
  // The inspection compared the release only with the plugin that has the release's own id.
  const isUpdate = other.id === release.id && !other.bundled && other.digest !== digest;
  const more = release.more ?? [];
  return (
    <section className="card stack waits" aria-label="The id is taken">
      <p>
        {other.digest === digest ? "This is already installed as" : "There is already a plugin"} <Name>{other.id}</Name>
        .{" "}
        {isUpdate
          ? "Update it, or give this one another id below."
          : "To install this beside it, give it another id below."}
      </p>
      {isUpdate && (
        <>
          <p>
            An update keeps all that the plugin was given.
            {more.length > 0 && " This one waits for your consent, since it also wants:"}
          </p>
          {more.length > 0 && <More more={more} />}
          <Trouble error={error} />
          <div className="buttons">
            <Button isPending={isPending} onPress={() => mutate()}>
              Update {other.id}
            </Button>
          </div>
        </>
      )}
    </section>
  );
}
