import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { api, byId } from "../api/client";
import { useCommand } from "../frame/commands";

/** Retries a thread, and handles the Retry command while `isOffered` is true. */
export function useRetry(id: string, isOffered = true): UseMutationResult<unknown, Error, void> {
  const retry = useMutation({
    mutationFn: (): Promise<unknown> => api.POST("/api/threads/{id}/retry", { ...byId(id), body: {} }),
  });
  useCommand("retry", isOffered && (() => retry.mutate()));
  return retry;
}
