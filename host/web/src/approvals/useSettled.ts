import { useEffect, useState } from "react";

/** For this long after it appears, moves up or changes its buttons, a card takes no decision: the press was meant for what was there. */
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
