import { ListChecks, Pencil, SquareCheck, SquarePen, Trash2, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { hasCode } from "../api/client";
import { useOverview, useThread } from "../api/queries";
import { IconButton } from "../controls/Button";
import { Menu } from "../controls/Menu";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { choice, runCommand, useCommand } from "../frame/commands";
import { closeThread, folderOf, isQueue, QUEUE_NAMES, type Place } from "../frame/place";
import { threadActions } from "./actions";
import { EmptyBox } from "./EmptyBox";
import { askToRemoveFolder, askToRenameFolder } from "./folders";
import { RowList } from "./RowList";
import { SearchField } from "./SearchField";
import { useRows } from "./useRows";
import { useStepping } from "./useStepping";
import "./list.css";

export function ListPane({ place }: { place: Place }): ReactNode {
  const { box, search, thread } = place;
  const { rows, total, hasMore, areOutdated, tooBroad, error, more } = useRows(place);
  const open = useThread(thread).data;
  const folder = useOverview().data?.folders.find(({ id }) => id === folderOf(box));
  const name = isQueue(box) ? QUEUE_NAMES[box] : (folder?.name ?? "Folder");

  /** The set is absent unless the user is selecting. It keeps the order of picking, so a range starts from the last. */
  const [picked, pick] = useState<ReadonlySet<string>>();
  const selected = picked ? rows.filter(({ id }) => picked.has(id)) : [];

  function toggle(id: string, isRange = false): void {
    const next = new Set(picked);
    const [from = -1, to = -1] = [[...next].at(-1), id].map((end) => rows.findIndex((row) => row.id === end));
    const range = isRange && from >= 0 ? rows.slice(Math.min(from, to), Math.max(from, to) + 1) : [];
    if (!next.delete(id)) for (const it of [...range.map((row) => row.id), id]) next.add(it);
    pick(next.size > 0 ? next : undefined);
  }

  const step = useStepping(place, rows, areOutdated);

  const targets = picked ? selected : open ? [open] : [];
  const actions = threadActions(targets, () => pick(undefined));
  useCommand("mark", targets.length > 0 && actions.mark.run);
  useCommand("pin", targets.length > 0 && actions.pin.run);
  useCommand("move", targets.length > 0 && actions.move.run);
  useCommand("delete", targets.length > 0 && actions.delete.run);
  useCommand("next", () => step.by(1));
  useCommand("previous", () => step.by(-1));
  useCommand("select", thread !== undefined && (() => toggle(thread)));
  useCommand("selectAll", rows.length > 0 && (() => pick(new Set(rows.map(({ id }) => id)))));
  useCommand("close", picked ? () => pick(undefined) : (thread !== undefined || place.isNew) && closeThread);

  return (
    <section className="pane list-pane" aria-label="Threads">
      {picked ? (
        <div className="pane-head selecting">
          <IconButton icon={X} label="Stop selecting" shortcut="Esc" onPress={() => pick(undefined)} />
          <h1 className="grow clip" aria-live="polite">
            {selected.length.toLocaleString()}{" "}
            {hasMore && !search && total ? `of ${total.toLocaleString()}` : "selected"}
          </h1>
          {[choice("selectAll"), ...Object.values(actions)].map(({ label, icon, shortcut, run }) => (
            <IconButton
              key={label}
              {...{ label, icon, shortcut }}
              isDisabled={icon !== ListChecks && selected.length === 0}
              onPress={run}
            />
          ))}
        </div>
      ) : (
        <div className="pane-head">
          <h1 className="grow clip">{name}</h1>
          {search && total !== undefined && (
            <span className="faint small" role="status">
              {hasMore ? `Over ${counted(total - 1, "thread")}` : counted(total, "thread")}
            </span>
          )}
          <Menu
            label="List options"
            choices={[
              { label: "Select threads", icon: SquareCheck, run: () => pick(new Set()) },
              folder !== undefined && { label: "Rename folder", icon: Pencil, run: () => askToRenameFolder(folder) },
              folder !== undefined && { label: "Remove folder", icon: Trash2, run: () => askToRemoveFolder(folder) },
            ]}
          />
        </div>
      )}
      <SearchField name={name} search={search} onEnter={step.toFirst} />
      {!hasCode(error, "away") && <Trouble error={error} />}
      {tooBroad.length > 0 && (
        <p className="search-note">
          Too many words begin with “{tooBroad.join("” and “")}”, so only the whole word is found.
        </p>
      )}
      {rows.length > 0 && <RowList key={search} {...{ rows, total, more, place, picked, toggle }} />}
      {rows.length === 0 && total !== undefined && <EmptyBox place={place} />}
      <span className="new-task">
        <IconButton look="primary" icon={SquarePen} label="New task" onPress={() => runCommand("new")} />
      </span>
    </section>
  );
}
