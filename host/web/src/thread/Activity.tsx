/** This pane shows the tree of a thread's scripts, skills and specialists, and the transcript of one of them. */

import { ChevronRight, ListTree, X } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import {
  Button,
  Collection,
  ListLayout,
  Tree,
  TreeItem,
  TreeItemContent,
  Virtualizer,
  type Key,
} from "react-aria-components";
import { IconButton } from "../controls/Button";
import { Empty } from "../controls/Empty";
import { Fold } from "../controls/Fold";
import { go, here } from "../frame/place";
import { Arguments, CallSummary, Result } from "./CallCard";
import { describe } from "./describe";
import type { Call, Journal, Step } from "./journal";
import { Transcript, type Aim } from "./Transcript";

const ROW_HEIGHT = 36;

export function showActivity(activity: string | undefined): void {
  const place = here();
  go({ ...place, at: undefined, activity }, { replace: place.activity !== undefined });
}

function programsIn(steps: Step[] = []): Call[] {
  return steps.flatMap((step) => (step.kind === "call" && step.call.steps ? [step.call] : []));
}

function branch(call: Call): ReactNode {
  const { name, subject } = describe(call);
  return (
    <TreeItem id={call.id} textValue={`${name} ${subject}`} className="branch">
      <TreeItemContent>
        <Button slot="chevron">
          <ChevronRight />
        </Button>
        <CallSummary call={call} />
      </TreeItemContent>
      <Collection items={programsIn(call.steps)}>{branch}</Collection>
    </TreeItem>
  );
}

interface Props {
  journal: Journal;
  /** This is the id of the program to show. If there is no such program, the newest is shown. */
  open: number;
  hit: Aim | undefined;
}

export function Activity({ journal, open, hit }: Props): ReactNode {
  const roots = useMemo(() => programsIn(journal.steps), [journal]);
  const all = useMemo(() => [...journal.calls.values()].filter((call) => call.steps), [journal]);
  // New branches start unfolded, so the state lists the folded ones.
  const [folded, setFolded] = useState<Key[]>([]);
  const shown = all.find(({ id }) => id === open) ?? roots.at(-1);
  return (
    <aside className="pane activity" aria-label="Activity">
      <div className="pane-head ruled">
        <h2 className="grow">Activity</h2>
        <IconButton icon={X} label="Close Activity" shortcut="." onPress={() => showActivity(undefined)} />
      </div>
      {shown ? (
        <>
          <Virtualizer layout={ListLayout} layoutOptions={{ rowSize: ROW_HEIGHT }}>
            <Tree
              aria-label="Scripts and skills"
              className="tree"
              style={{ height: (all.length - folded.length) * ROW_HEIGHT + 1 }}
              items={roots}
              selectionMode="single"
              selectionBehavior="replace"
              selectedKeys={[shown.id]}
              onSelectionChange={([key]) => key !== undefined && showActivity(String(key))}
              expandedKeys={all.map(({ id }) => id).filter((id) => !folded.includes(id))}
              onExpandedChange={(keys) => setFolded(all.map(({ id }) => id).filter((id) => !keys.has(id)))}
            >
              {branch}
            </Tree>
          </Virtualizer>
          <Fold
            id={`input ${shown.seq}`}
            className="aside program-input"
            summary={shown.tool === "eval" ? "Its code" : "Its input"}
          >
            <Arguments call={shown} />
          </Fold>
          <Transcript key={shown.id} label="Its transcript" steps={shown.steps ?? []} opensAt={hit ?? { at: "end" }}>
            <Result call={shown} />
          </Transcript>
        </>
      ) : (
        <Empty icon={ListTree} title="No scripts or skills yet">
          <p>Each one that this thread starts shows here, with its own transcript.</p>
        </Empty>
      )}
    </aside>
  );
}
