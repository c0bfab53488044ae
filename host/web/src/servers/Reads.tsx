/** The user confirms here which of a server's tools only read, and so run without asking. */

import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, byId } from "../api/client";
import { refresh } from "../api/queries";
import type { ServerView } from "../api/schema";
import { Button } from "../controls/Button";
import { matches } from "../controls/Chooser";
import { Filter } from "../controls/Filter";
import { Fold } from "../controls/Fold";
import { Portioned } from "../controls/Portioned";
import { Tick } from "../controls/Tick";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { ownName } from "../plugins/names";
import { reveal } from "../text/reveal";
import { Name } from "../text/Words";

const FEW_TOOLS = 12;

/** A bundled server is called only by its skill, which has its own rules. */
export function needsReads({ reads_are_confirmed, tools, enabled, source }: ServerView): boolean {
  return !reads_are_confirmed && tools.length > 0 && enabled && source !== "bundled";
}

/** The ticks that the user has changed and not yet confirmed, by server. */
export interface ReadsDraft {
  ticks: Map<string, string[]>;
  set: (id: string, ticked: string[]) => void;
  confirm: (id: string, ticked: string[]) => Promise<void>;
  confirmChanged: () => Promise<void>;
}

/** A dialog keeps the draft itself, so that the button which closes it can save the draft too. */
export function useReadsDraft(): ReadsDraft {
  const [ticks, setTicks] = useState(new Map<string, string[]>());
  async function confirm(id: string, tools: string[]): Promise<void> {
    await api.PUT("/api/mcp-servers/{id}/reads", { ...byId(id), body: { tools } });
    await refresh(["servers"]);
    setTicks((all) => new Map([...all].filter(([other]) => other !== id)));
  }
  return {
    ticks,
    set: (id, ticked) => setTicks((all) => new Map(all).set(id, ticked)),
    confirm,
    async confirmChanged() {
      for (const [id, ticked] of ticks) await confirm(id, ticked);
    },
  };
}

function Choices({ server, draft }: { server: ServerView; draft: ReadsDraft }): ReactNode {
  const { id, tools, descriptions, reads, suggested_reads, reads_are_confirmed } = server;
  const changed = draft.ticks.get(id);
  const [filter, setFilter] = useState("");
  const ticked = (changed ?? (reads_are_confirmed ? reads : suggested_reads)).filter((it) => tools.includes(it));
  const confirm = useMutation({ mutationFn: () => draft.confirm(id, ticked) });
  // The suggested tools come first and are all shown, so that none is confirmed unseen.
  const found = [...new Set([...suggested_reads, ...tools])].filter((tool) =>
    matches(`${tool} ${descriptions[tool] ?? ""}`, filter),
  );
  const isSaved = reads_are_confirmed && !changed;
  return (
    <div className="group">
      {(tools.length > FEW_TOOLS || filter) && (
        <div className="buttons">
          <Filter label="Find a tool" value={filter} onChange={setFilter} />
        </div>
      )}
      <Portioned total={found.length} first={Math.max(FEW_TOOLS, suggested_reads.length)} noun="tool">
        {(shown) =>
          found.slice(0, shown).map((tool) => (
            <Tick
              key={tool}
              isOn={ticked.includes(tool)}
              onChange={(isOn) => draft.set(id, isOn ? [...ticked, tool] : ticked.filter((it) => it !== tool))}
            >
              <Name>{ownName(tool)}</Name>{" "}
              {suggested_reads.includes(tool) && <span className="state">Says that it only reads</span>}
              {descriptions[tool] && <q>{reveal(descriptions[tool])}</q>}
            </Tick>
          ))
        }
      </Portioned>
      {found.length === 0 && <p className="faint">Nothing matches.</p>}
      <Trouble error={confirm.error} />
      <div className="buttons">
        <Button look={isSaved ? "plain" : "primary"} isPending={confirm.isPending} onPress={() => confirm.mutate()}>
          Confirm
        </Button>
        <span className="faint small" role="status">
          {ticked.length.toLocaleString()} of {counted(tools.length, "tool")} {isSaved ? "confirmed" : "ticked"}
        </span>
      </div>
    </div>
  );
}

export function Reads({ server, draft }: { server: ServerView; draft?: ReadsDraft }): ReactNode {
  const own = useReadsDraft();
  const { id, tools, reads, suggested_reads, reads_are_confirmed } = server;
  // The list stays open after it is confirmed, so that the focus stays on its button.
  const [wasConfirmed] = useState(reads_are_confirmed);
  if (tools.length === 0) return null;
  return (
    <section className={`group reads ${needsReads(server) ? "card waits" : ""}`} aria-label="Which tools only read">
      <h3>Which tools only read</h3>
      <p className="faint small">
        A tool that you confirm here runs without asking, until the server changes its definition. The agent asks before
        it calls any other.{" "}
        {!reads_are_confirmed &&
          (suggested_reads.length > 0
            ? "The ticks that you start with are the server's own claim, which Calzone can't check."
            : "This server suggests none.")}
      </p>
      {wasConfirmed && reads_are_confirmed ? (
        <Fold id={`reads ${id}`} className="aside" summary={`You confirmed ${counted(reads.length, "tool")}`}>
          <Choices server={server} draft={draft ?? own} />
        </Fold>
      ) : (
        <Choices server={server} draft={draft ?? own} />
      )}
    </section>
  );
}
