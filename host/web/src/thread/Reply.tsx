import { useMutation } from "@tanstack/react-query";
import { CircleStop } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { api, byId } from "../api/client";
import { refresh } from "../api/queries";
import { Composer } from "../compose/Composer";
import { ModelPicker } from "../compose/ModelPicker";
import { Button } from "../controls/Button";
import { attempt, toast } from "../controls/toast";
import { useCommand } from "../frame/commands";
import { useThreadId } from "./context";

/** The reply box is shown even while the thread can't be fetched, since it may hold a draft. */
export function Reply({ model, isRunning }: { model: string | null | undefined; isRunning: boolean }): ReactNode {
  const id = useThreadId();
  const field = useRef<HTMLTextAreaElement>(null);
  const choose = useMutation({
    mutationFn: async (next: string | null) => {
      await api.PUT("/api/threads/{id}/model", { ...byId(id), body: { model: next } });
      await refresh(["thread", id]);
    },
    onError: (error) => toast(error),
  });
  // A message may overtake the request that changes the model, so the message carries the model too.
  const choosing = choose.isPending ? choose.variables : undefined;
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
      send={(prompt, attachments) =>
        api.POST("/api/threads/{id}/messages", { ...byId(id), body: { prompt, attachments, model: choosing } })
      }
    >
      <ModelPicker model={choosing === undefined ? model : choosing} onChange={choose.mutate} />
      {isRunning && (
        <Button look="quiet" icon={CircleStop} onPress={stop}>
          Stop
        </Button>
      )}
    </Composer>
  );
}
