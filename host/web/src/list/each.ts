import { api, byId, hasCode } from "../api/client";
import type { Filing, ThreadRow } from "../api/schema";

/** Changes each thread in turn. It skips one that was deleted elsewhere, and stops once `cancelled` fires. */
export async function forEach(
  rows: ThreadRow[],
  change: (id: string) => Promise<unknown>,
  cancelled?: AbortSignal,
): Promise<void> {
  for (const { id } of rows) {
    cancelled?.throwIfAborted();
    await change(id).catch((error: unknown) => {
      if (!hasCode(error, "not-found")) throw error;
    });
  }
}

export function updateThread(id: string, filing: Filing): Promise<unknown> {
  return api.PATCH("/api/threads/{id}", { ...byId(id), body: filing });
}
