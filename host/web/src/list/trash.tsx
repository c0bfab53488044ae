/** Deleting a thread moves it to the Trash, and deleting it there erases it for good. */
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, body, byId } from "../api/client";
import type { ThreadRow } from "../api/schema";
import { forgetDrafts } from "../compose/drafts";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { Caution } from "../controls/Caution";
import { openDialog } from "../controls/Dialog";
import { attempt } from "../controls/toast";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { closeThread, here } from "../frame/place";
import { reveal } from "../text/reveal";
import { forEach, updateThread } from "./each";

interface Props {
  rows: ThreadRow[];
  done: () => void;
}

function nameOf(rows: ThreadRow[]): string {
  return rows.length === 1 ? "this thread" : counted(rows.length, "thread");
}

function Title({ rows }: { rows: ThreadRow[] }): ReactNode {
  return rows.length === 1 && <strong>{reveal(rows[0]?.title ?? "")}</strong>;
}

function MoveToTrash({ rows, done }: Props): ReactNode {
  const areActive = rows.some(({ status }) => ["running", "waiting", "sleeping"].includes(status));
  async function trash(id: string): Promise<void> {
    await updateThread(id, { trashed: true });
    if (here().thread === id) closeThread();
  }
  return (
    <Ask
      title={`Delete ${nameOf(rows)}?`}
      verb="Delete"
      act={(_, cancelled) => forEach(rows, trash, cancelled).then(done)}
    >
      <Title rows={rows} />
      <p>
        {areActive && "Work that is under way stops. "}
        The Trash keeps a thread for 30 days. There you can restore it, or undo what it did in your folders.
      </p>
    </Ask>
  );
}

/** Returns, for each thread, the files of which it holds the only copy. */
async function onlyCopies(rows: ThreadRow[], cancelled: AbortSignal): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>();
  async function look(id: string): Promise<void> {
    const { files } = await body(api.GET("/api/threads/{id}/only-copies", byId(id)));
    const paths = files.map(({ host }) => host);
    if (paths.length > 0) found.set(id, paths);
  }
  await forEach(rows, look, cancelled);
  return found;
}

function Erase({ rows, done }: Props): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["only-copies", rows.map(({ id }) => id)],
    queryFn: ({ signal }) => onlyCopies(rows, signal),
    gcTime: 0,
  });
  const files = [...new Set([...(data?.values() ?? [])].flat())];
  async function erase(id: string): Promise<void> {
    // Erasing is forced only if the dialog has named the files that would be lost.
    await api.DELETE("/api/threads/{id}", { params: { path: { id }, query: { force: data?.has(id) ?? false } } });
    forgetDrafts(id);
    if (here().thread === id) closeThread();
  }
  return (
    <Ask
      title={`Erase ${nameOf(rows)}?`}
      verb="Erase"
      isDangerous
      act={(_, cancelled) => forEach(rows, erase, cancelled).then(done)}
    >
      <Title rows={rows} />
      <p>Messages and scratch files are erased for good. What was done in your own folders stays.</p>
      <Trouble error={error} />
      {files.length > 0 && (
        <>
          <Caution>This erases the only copy of {counted(files.length, "file")}, which Undo would bring back:</Caution>
          <ul className="all-titles" tabIndex={0} aria-label="Files that would be lost">
            {files.map((host) => (
              <li key={host}>{reveal(host)}</li>
            ))}
          </ul>
        </>
      )}
    </Ask>
  );
}

export function areTrashed(rows: ThreadRow[]): boolean {
  return rows.length > 0 && rows.every((row) => row.trashed_at);
}

export function askToDelete(rows: ThreadRow[], done: () => void): void {
  openDialog(areTrashed(rows) ? <Erase rows={rows} done={done} /> : <MoveToTrash rows={rows} done={done} />);
}

export function InTheTrash({ thread }: { thread: ThreadRow }): ReactNode {
  return (
    <div className="buttons">
      <span className="grow faint">This thread is in the Trash, which keeps it for 30 days.</span>
      <Button onPress={() => attempt(updateThread(thread.id, { trashed: false }))}>Restore</Button>
      <Button onPress={() => askToDelete([thread], () => undefined)}>Erase</Button>
    </div>
  );
}
