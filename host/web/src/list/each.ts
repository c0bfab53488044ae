/** Changing one thread, or several in turn. */
import { api, byId, hasCode } from "../api/client";
import type { Filing, ThreadRow } from "../api/schema";

/** Passes over a thread that was deleted elsewhere meanwhile, and stops once it is `cancelled`. */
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
