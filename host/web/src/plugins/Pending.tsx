import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, byId } from "../api/client";
import type { Inspection } from "../api/schema";
import { Button } from "../controls/Button";
import { Fold } from "../controls/Fold";
import { Trouble } from "../controls/Trouble";
import { BundleContents } from "./BundleContents";
import { Callables, Facts, contentSummary, Imports, More, Skipped } from "./Contents";

/** Asks for consent to an update that wants more than the running release. */
export function Pending({ release }: { release: Inspection }): ReactNode {
  const { id, digest, contents, bundle, more } = release;
  const { mutate, error, isPending } = useMutation({
    mutationFn: (accept: boolean) => api.POST("/api/plugins/{id}/consent", { ...byId(id), body: { digest, accept } }),
  });
  return (
    <section className="card stack waits" aria-label="An update waits">
      <h3>An update waits for your consent</h3>
      <div>
        <p>It also wants:</p>
        <More more={more ?? []} />
      </div>
      <Facts release={release} />
      <Fold id={`pending ${digest}`} className="aside" summary={`It holds ${contentSummary(release)}`}>
        <div className="group">
          {bundle ? (
            <BundleContents bundle={bundle} />
          ) : (
            <>
              <Callables contents={contents} />
              <Skipped release={release} />
              <Imports release={release} />
            </>
          )}
        </div>
      </Fold>
      <p className="small">
        Until you accept, the old version runs. Accepting grants nothing: you give it more under Access.
      </p>
      <Trouble error={error} />
      <div className="buttons">
        <Button look="primary" isPending={isPending} onPress={() => mutate(true)}>
          Accept the update
        </Button>
        <Button isPending={isPending} onPress={() => mutate(false)}>
          Drop it
        </Button>
      </div>
    </section>
  );
}
