import type { ReactNode } from "react";
import { useClock } from "../controls/Time";
import { fullTime, wholeSeconds } from "../format";

export function Expiry({ at, counts }: { at: string; counts: string }): ReactNode {
  const left = useClock((now) => wholeSeconds(Math.max(1, Math.round((Date.parse(at) - now) / 1000))));
  return (
    <p>
      Expires in {left} (<time dateTime={at}>{fullTime(at)}</time>), and is then {counts}.
    </p>
  );
}
