import type { ReactNode } from "react";
import { create } from "zustand";
import { fullTime, shortTime } from "../format";

const useNow = create<number>(() => Date.now());

setInterval(() => useNow.setState(Date.now()), 1000);

/** Calls `of` with the time each second, and renders again only when the result has changed. */
export function useClock<T>(of: (now: number) => T): T {
  return useNow(of);
}

export function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={fullTime(at)}>
      {useClock((now) => shortTime(at, now))}
    </time>
  );
}
