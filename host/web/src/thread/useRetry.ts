import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { api, byId } from "../api/client";
import { useCommand } from "../frame/commands";

/** Has a thread try again, and answers to that command while it is on offer. */
export function useRetry(id: string, isOffered = true): UseMutationResult<unknown, Error, void> {
  const retry = useMutation({
    mutationFn: (): Promise<unknown> => api.POST("/api/threads/{id}/retry", { ...byId(id), body: {} }),
  });
  useCommand("retry", isOffered && (() => retry.mutate()));
  return retry;
}
