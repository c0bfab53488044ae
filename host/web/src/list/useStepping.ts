import { useEffect, useRef, useState } from "react";
import type { ThreadRow } from "../api/schema";
import { go, type Place } from "../frame/place";

interface Stepping {
  /** Moves by `count` rows from the open thread, or from where the last open one was. */
  by: (count: number) => void;
  /** Opens the first row, once the rows match the search that is typed. */
  toFirst: () => void;
}

export function useStepping({ box, search, thread }: Place, rows: ThreadRow[], areOutdated: boolean): Stepping {
  const last = useRef<{ id: string; index: number; search: string | undefined }>(undefined);
  const [asked, ask] = useState(0);
  const answered = useRef(0);
  const index = rows.findIndex(({ id }) => id === thread);

  function open(row: ThreadRow | undefined): void {
    if (row) go({ box, search, thread: row.id, at: row.hit?.seq }, { replace: thread !== undefined });
  }

  useEffect(() => {
    if (thread && index >= 0) last.current = { id: thread, index, search };
    if (areOutdated || answered.current === asked) return;
    answered.current = asked;
    open(rows[0]);
  });

  function by(count: number): void {
    const from = last.current?.search === search ? last.current : undefined;
    const still = rows.findIndex(({ id }) => id === from?.id);
    if (!from) open(rows[0]);
    else if (still >= 0) open(rows[still + count] ?? rows[still]);
    // The last open thread has left the list, and the next one has moved up into its place.
    else open(rows[Math.max(0, from.index + Math.min(count, 0))] ?? rows.at(-1));
  }

  return { by, toFirst: () => ask(asked + 1) };
}
