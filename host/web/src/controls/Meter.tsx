import type { ReactNode } from "react";

const NEARLY_FULL = 0.85;

interface Props {
  part: number;
  whole: number;
  /** A meter that shows a limit changes colour when it is nearly full. */
  isLimit?: boolean;
}

/** Draws a bar. Screen readers skip it, so the words beside it must say the same. */
export function Meter({ part, whole, isLimit }: Props): ReactNode {
  const share = whole > 0 ? Math.min(1, part / whole) : 1;
  return (
    <span className="meter" aria-hidden data-look={isLimit ? (share >= NEARLY_FULL ? "high" : "low") : "progress"}>
      <span style={{ width: `${share * 100}%` }} />
    </span>
  );
}
