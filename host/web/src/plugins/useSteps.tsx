import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { reveal } from "../text/reveal";

/** Runs work that takes several requests. If it fails midway, the second result says which steps succeeded. */
export function useSteps(
  run: (done: (step: string) => void) => Promise<void>,
): [UseMutationResult<void, Error, void>, ReactNode] {
  const [steps, setSteps] = useState<string[]>([]);
  const work = useMutation({
    mutationFn: () => {
      setSteps([]);
      return run((step) => setSteps((earlier) => [...earlier, step]));
    },
  });
  const stepsDone = work.isError && steps.length > 0 && (
    <p className="small" role="status">
      {reveal(steps.join(" "))} The next step failed, and what you entered is still here.
    </p>
  );
  return [work, stepsDone];
}
