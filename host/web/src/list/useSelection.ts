import { useState } from "react";
import type { ThreadRow } from "../api/schema";
import type { Place } from "../frame/place";
import { targetsOf, type Targets } from "./filing";
import { scopeOf, type Rows } from "./useRows";

interface Picked {
  /** These are the ticked threads, or with `all` the unticked ones. A range starts from the last of them. */
  ids: ReadonlySet<string>;
  /** This is the whole list as it was when it was selected. A thread that arrives later is no part of it. */
  all?: { search: string | undefined; asOf: string; total: number | undefined };
}

export interface Selection {
  /** The targets are absent unless the user is selecting. */
  targets: Targets | undefined;
  has: (row: ThreadRow) => boolean;
  toggle: (id: string, isRange?: boolean) => void;
  start: () => void;
  selectAll: () => void;
  stop: () => void;
}

export function useSelection(place: Place, { rows, total, hasMore, asOf }: Rows): Selection {
  const { search } = place;
  const [picked, pick] = useState<Picked>();
  const { ids = new Set<string>(), all } = picked ?? {};
  if (all && all.search !== search) pick(undefined);

  const cameLater = (row: ThreadRow): boolean => all !== undefined && Date.parse(row.updated_at) > Date.parse(all.asOf);
  const has = (row: ThreadRow): boolean => (all ? !ids.has(row.id) && !cameLater(row) : ids.has(row.id));

  function toggle(id: string, isRange = false): void {
    const next = new Set(ids);
    const [from = -1, to = -1] = [[...next].at(-1), id].map((end) => rows.findIndex((row) => row.id === end));
    const range = isRange && from >= 0 ? rows.slice(Math.min(from, to), Math.max(from, to) + 1) : [];
    // A later thread is not in the total, so it must not be subtracted from it.
    const later = new Set(rows.filter(cameLater).map((row) => row.id));
    if (!next.delete(id)) for (const it of [...range.map((row) => row.id), id]) if (!later.has(it)) next.add(it);
    pick(next.size > 0 || all ? { ids: next, all } : undefined);
  }

  function selectAll(): void {
    if (hasMore && asOf) pick({ ids: new Set(), all: { search, asOf, total: search ? undefined : total } });
    else pick({ ids: new Set(rows.map(({ id }) => id)) });
  }

  const ofAll = all && {
    chosen: { ...scopeOf(place), except: [...ids], updated_up_to: all.asOf },
    count: all.total && all.total - ids.size,
  };
  return {
    targets: picked && { ...targetsOf(rows.filter(has)), ...ofAll },
    has,
    toggle,
    selectAll,
    start: () => pick({ ids: new Set() }),
    stop: () => pick(undefined),
  };
}
