import { useEffect, useState } from "react";

/** A card ignores presses for this long after it appears, moves or changes, since they were meant for the old one. */
const SETTLING_MS = 400;

export function useSettled(look: string): boolean {
  const [state, setState] = useState({ look, isSettled: false });
  if (state.look !== look) setState({ look, isSettled: false });
  useEffect(() => {
    const timer = setTimeout(() => setState({ look, isSettled: true }), SETTLING_MS);
    return () => clearTimeout(timer);
  }, [look]);
  return state.look === look && state.isSettled;
}
