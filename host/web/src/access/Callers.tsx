/** Lists the agent and each plugin, MCP server or skill, with what it may access, has used or was denied. */

import type { ReactNode } from "react";
import { Link } from "wouter";
import { useAccess } from "../api/queries";
import type { Held, Holder, Use } from "../api/schema";
import { matches } from "../controls/Chooser";
import { LongList } from "../controls/LongList";
import { Portioned } from "../controls/Portioned";
import { Time } from "../controls/Time";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { href } from "../frame/place";
import { CallerName } from "./CallerName";
import { HeldRow, keyOfHeld } from "./HeldRow";
import { keyOf } from "./Need";
import { UseRow } from "./UseRow";

export type View = "access" | "used" | "denied";

const NOTHING: Record<View, string> = {
  access: "Nothing is granted.",
  used: "Nothing has been used yet.",
  denied: "Nothing has been denied.",
};

function rowsOf({ id, holds, uses }: Holder, view: View, filter: string): (Held | Use)[] {
  const rows = view === "access" ? holds : uses.filter(({ remedy }) => Boolean(remedy) === (view === "denied"));
  return rows.filter((it) => matches(`${id ?? "the agent"} ${it.text} ${("path" in it && it.path) || ""}`, filter));
}

function Used({ use }: { use: Use }): ReactNode {
  const { threads, last_at, last_thread, remedy } = use;
  return (
    <UseRow use={remedy ? use : { ...use, text: use.done ?? use.text }} lead={remedy && "Wanted to"}>
      <small>
        <Time at={last_at} />, in{" "}
        {last_thread ? <Link href={href({ box: "all", thread: last_thread })}>this thread</Link> : "a direct call"}
        {threads > 1 && ` and ${counted(threads - 1, "other")}`}
      </small>
    </UseRow>
  );
}

function Group({ id, rows }: { id: string | null | undefined; rows: (Held | Use)[] }): ReactNode {
  return (
    <section className="group" aria-label={id ?? "The agent"}>
      <h3>{id ? <CallerName id={id} /> : "The agent"}</h3>
      <LongList items={rows} first={10} noun="item">
        {(it) =>
          "threads" in it ? (
            <Used key={keyOf(id, it.need)} use={it} />
          ) : (
            <HeldRow key={keyOfHeld(it)} holder={id} held={it} />
          )
        }
      </LongList>
    </section>
  );
}

export function Callers({ view, filter }: { view: View; filter: string }): ReactNode {
  const { data: holders, error } = useAccess();
  if (!holders) return <Trouble error={error} />;
  const groups = holders
    .map((it) => ({ id: it.id, rows: rowsOf(it, view, filter) }))
    .filter((it) => it.rows.length > 0);
  const bundled = holders.filter((it) => it.bundled).map(({ id }) => id);
  const idle = holders.filter((it) => it.id && !it.bundled && it.holds.length === 0).length;
  return (
    <>
      <Trouble error={error} />
      {groups.length === 0 && <p className="faint">{filter.trim() ? "Nothing matches." : NOTHING[view]}</p>}
      <Portioned total={groups.length} first={25} noun="plugin">
        {(shown) => groups.slice(0, shown).map((it) => <Group key={it.id ?? ""} {...it} />)}
      </Portioned>
      {view === "access" && (
        <p className="faint small">
          The bundled plugins ({bundled.join(", ")}) have the agent's folders as well.
          {idle > 0 && ` ${counted(idle, "other plugin")} ${idle === 1 ? "has" : "have"} no access.`}
        </p>
      )}
    </>
  );
}
