import { CircleStop } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { api, byId } from "../api/client";
import { Composer } from "../compose/Composer";
import { useDraft } from "../compose/drafts";
import { ModelPicker } from "../compose/ModelPicker";
import { Button } from "../controls/Button";
import { attempt } from "../controls/toast";
import { useCommand } from "../frame/commands";
import { useThreadId } from "./context";
import type { Journal } from "./journal";

/** It is there even while the thread can't be fetched, since it may hold a draft. */
export function Reply({ journal }: { journal: Journal | undefined }): ReactNode {
  const id = useThreadId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [picked, pick] = useDraft<string>(id, "model");
  const isRunning = journal?.isRunning ?? false;
  // A run that is under way keeps its model.
  const isBusy = isRunning && !journal?.noModel;
  const model = isBusy ? undefined : picked;
  const stop = (): void => attempt(api.POST("/api/threads/{id}/cancel", byId(id)));
  useCommand("reply", () => field.current?.focus());
  useCommand("stop", isRunning && stop);
  return (
    <Composer
      ref={field}
      owner={id}
      label="Reply"
      placeholder={isRunning ? "Queue a message" : "Reply"}
      verb={isRunning ? "Queue" : "Send"}
      send={(prompt) => api.POST("/api/threads/{id}/messages", { ...byId(id), body: { prompt, model } })}
    >
      <ModelPicker model={model ?? journal?.model} onChange={pick} isDisabled={isBusy} />
      {isRunning && (
        <Button look="quiet" icon={CircleStop} onPress={stop}>
          Stop
        </Button>
      )}
    </Composer>
  );
}
