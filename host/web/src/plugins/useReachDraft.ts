import type { UseMutationResult } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Problem } from "../api/client";
import { refresh } from "../api/queries";
import { useClose } from "../controls/Dialog";
import { useSteps } from "./useSteps";

interface ReachEditor<Draft> {
  draft: Draft;
  setDraft: (draft: Draft) => void;
  /** The fields use this as their React key, because they remember the values that they began with. */
  round: number;
  work: UseMutationResult<void, Error, void>;
  stepsDone: ReactNode;
}

/**
 * Holds a dialog's draft of a reach. Saving sends all of it, which would restore what was revoked meanwhile, so the
 * draft is refused and reset if the saved reach has changed. `look` returns nothing if the plugin or server is gone.
 */
export function useReachDraft<Draft>(
  opened: Draft,
  look: () => Promise<Draft | undefined>,
  give: (draft: Draft, done: (step: string) => void) => Promise<void>,
): ReachEditor<Draft> {
  const [base, setBase] = useState(opened);
  const [draft, setDraft] = useState(opened);
  const [round, setRound] = useState(0);
  const close = useClose();
  const [work, stepsDone] = useSteps(async (done) => {
    const present = await look();
    if (!present) throw new Problem("not-found", "It was removed while this was open, so nothing is saved.");
    if (JSON.stringify(present) !== JSON.stringify(base)) {
      setBase(present);
      setDraft(present);
      setRound(round + 1);
      throw new Problem(
        "conflict",
        "Its access changed while this was open, so nothing is saved.",
        "The fields now show what it has. Make your changes again.",
      );
    }
    try {
      await give(draft, done);
    } catch (error) {
      // The steps that succeeded are this dialog's own changes, so they must not make a retry look like a conflict.
      setBase((await look().catch(() => undefined)) ?? base);
      throw error;
    }
    await refresh(["plugins"], ["grants"]);
    close();
  });
  return { draft, setDraft, round, work, stepsDone };
}
