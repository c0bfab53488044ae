/**
 * Makes `work` safe to request at any rate. It starts at once, never overlaps itself, rests for `pauseMs`
 * between runs, and always runs again after the last request.
 */
export function paced(work: () => unknown, pauseMs: number): () => void {
  let [busy, wanted] = [false, false];
  async function turns(): Promise<void> {
    busy = true;
    while (wanted) {
      wanted = false;
      await Promise.resolve(work()).catch(() => undefined);
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
    busy = false;
  }
  return () => {
    wanted = true;
    if (!busy) void turns();
  };
}
