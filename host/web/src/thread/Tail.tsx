/** What stands after a thread's last step: the run that is under way, or the offer of another. */

import { useMutation } from "@tanstack/react-query";
import { LoaderCircle, Moon, Play, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { api, byId } from "../api/client";
import type { ThreadView } from "../api/schema";
import { useDraft } from "../compose/drafts";
import { Button } from "../controls/Button";
import { Trouble } from "../controls/Trouble";
import { fullTime } from "../format";
import { useCommand } from "../frame/commands";
import { ConnectModel } from "../settings/ConnectModel";
import { Markdown } from "../text/Markdown";
import { Files } from "./Files";
import type { Journal } from "./journal";
import { Reasoning } from "./Steps";
import { usePartial } from "./usePartial";

export function Underway({ thread, journal }: { thread: ThreadView; journal: Journal }): ReactNode {
  const partial = usePartial(thread.id, journal.answers);
  return (
    <>
      {partial && (partial.text || partial.reasoning) && (
        <div className="answer" aria-busy>
          <Reasoning id={`thinking ${thread.id}`} text={partial.reasoning} />
          <Markdown text={partial.text} />
        </div>
      )}
      <Files files={[...journal.files.values()]} />
      {thread.status === "running" && (
        <p className="notice">
          <LoaderCircle className="spin" /> Working. You can close this page.
        </p>
      )}
      {thread.status === "sleeping" && thread.wakes_at && (
        <p className="notice">
          <Moon /> Sleeps until {fullTime(thread.wakes_at)}.
        </p>
      )}
      {journal.noModel && (
        <>
          <ConnectModel title="This task waits for a model">It starts by itself once there is one.</ConnectModel>
          <Retry thread={thread} />
        </>
      )}
    </>
  );
}

/** It uses the model that is picked in the composer. */
export function Retry({ thread: { id, status, needs_model } }: { thread: ThreadView }): ReactNode {
  const [model] = useDraft<string>(id, "model");
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => api.POST("/api/threads/{id}/retry", { ...byId(id), body: { model } }),
  });
  const isOffered = needs_model ? model !== undefined : status === "failed" || status === "cancelled";
  useCommand("retry", isOffered && (() => mutate()));
  if (!isOffered) return null;
  return (
    <>
      <Trouble error={error} />
      <div className="buttons">
        <Button icon={needs_model ? Play : RotateCw} isPending={isPending} onPress={() => mutate()}>
          {needs_model ? "Start" : "Retry"} {model && `with ${model}`}
        </Button>
      </div>
    </>
  );
}
