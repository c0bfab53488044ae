/** This dialog lists the user's files that a thread touched. Only the rows near the screen are drawn. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { Undo2 } from "lucide-react";
import { useCallback, useMemo, useState, type ReactNode } from "react";
import { useThread } from "../api/queries";
import type { ChangedFile } from "../api/schema";
import { Button } from "../controls/Button";
import { matches } from "../controls/Chooser";
import { Dialog, openDialog } from "../controls/Dialog";
import { Filter } from "../controls/Filter";
import { Trouble } from "../controls/Trouble";
import { ChangeRow } from "./ChangeRow";
import { Undo } from "./Undo";
import { tally, useChanges } from "./useChanges";

const FEW_FILES = 12;

function Rows({ thread, files }: { thread: string; files: ChangedFile[] }): ReactNode {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller,
    estimateSize: () => 38,
    getItemKey: useCallback((index: number) => files[index]?.key ?? index, [files]),
    overscan: FEW_FILES,
  });
  return (
    <div ref={setScroller} className="changes">
      <ul aria-label="Changed files" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => {
          const file = files[index];
          return (
            <li
              key={key}
              ref={list.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={files.length}
              style={{ translate: `0 ${start}px` }}
            >
              {file && <ChangeRow thread={thread} file={file} />}
            </li>
          );
        })}
      </ul>
    </div>
  );
}

export function Changes({ thread }: { thread: string }): ReactNode {
  const { data, error } = useChanges(thread);
  const status = useThread(thread).data?.status;
  const [filter, setFilter] = useState("");
  const files = data ?? [];
  const found = useMemo(
    () => data?.filter((it) => matches(`${it.happened} ${it.path} ${it.from ?? ""}`, filter)) ?? [],
    [data, filter],
  );
  const remaining = files.filter(({ undone }) => !undone);
  const isRunning = status === "running" || status === "waiting" || status === "sleeping";
  return (
    <Dialog title="Changes" size="large">
      <Trouble error={error} />
      {files.length > FEW_FILES && (
        <div className="buttons">
          <Filter label="Filter by path" value={filter} onChange={setFilter} />
        </div>
      )}
      {found.length > 0 ? (
        <Rows thread={thread} files={found} />
      ) : (
        <p className="faint">{filter && "Nothing matches."}</p>
      )}
      <div className="buttons">
        <span className="grow faint small">
          {tally(files)}.{isRunning && " To undo, wait until the run has ended, or stop it."}
        </span>
        <Button
          icon={Undo2}
          isDisabled={isRunning || remaining.length === 0}
          onPress={() => openDialog(<Undo thread={thread} files={remaining} />)}
        >
          Undo all
        </Button>
      </div>
    </Dialog>
  );
}
