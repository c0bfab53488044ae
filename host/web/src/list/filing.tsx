/** What can be done to one thread or to several. */

import { Mail, MailOpen, Pin, PinOff } from "lucide-react";
import { api, byId, hasCode } from "../api/client";
import type { Filing, ThreadRow } from "../api/schema";
import { forgetDrafts } from "../compose/drafts";
import { Ask } from "../controls/Ask";
import { openDialog } from "../controls/Dialog";
import type { Choice } from "../controls/Menu";
import { attempt } from "../controls/toast";
import { counted } from "../format";
import { choice } from "../frame/commands";
import { closeThread, here } from "../frame/place";
import { reveal } from "../text/reveal";
import { FolderChooser } from "./folders";

/** Passes over a thread that was deleted elsewhere meanwhile. */
async function forEach(rows: ThreadRow[], change: (id: string) => Promise<unknown>): Promise<void> {
  for (const { id } of rows) {
    await change(id).catch((error: unknown) => {
      if (!hasCode(error, "not-found")) throw error;
    });
  }
}

export function file(id: string, filing: Filing): Promise<unknown> {
  return api.PATCH("/api/threads/{id}", { ...byId(id), body: filing });
}

async function erase(id: string): Promise<void> {
  await api.DELETE("/api/threads/{id}", byId(id));
  forgetDrafts(id);
  if (here().thread === id) closeThread();
}

function askToDelete(rows: ThreadRow[], done: () => void): void {
  const isOne = rows.length === 1;
  const areActive = rows.some(({ status }) => ["running", "waiting", "sleeping"].includes(status));
  openDialog(
    <Ask
      title={`Delete ${isOne ? "this thread" : counted(rows.length, "thread")}?`}
      verb="Delete"
      isDangerous
      act={() => forEach(rows, erase).then(done)}
    >
      {isOne && <strong>{reveal(rows[0]?.title ?? "")}</strong>}
      <p>
        {areActive && "Work that is under way stops. "}
        Messages and scratch files are erased for good. What was done in your own folders stays.
      </p>
    </Ask>,
  );
}

export function askToRename({ id, title }: ThreadRow): void {
  openDialog(
    <Ask
      title="Rename thread"
      field={{ label: "Title", value: title }}
      verb="Rename"
      act={(text) => file(id, { title: text })}
    />,
  );
}

export function filingChoices(
  rows: ThreadRow[],
  done: () => void = () => undefined,
): Record<"mark" | "pin" | "move" | "delete", Choice> {
  const apply = (filing: Filing): void => attempt(forEach(rows, (id) => file(id, filing)).then(done));
  const unread = !rows.some((row) => row.unread);
  const pinned = rows.length === 0 || !rows.every((row) => row.pinned);
  function mark(): void {
    if (unread && rows.some(({ id }) => id === here().thread)) closeThread();
    apply({ unread });
  }
  return {
    mark: { ...choice("mark"), label: unread ? "Mark unread" : "Mark read", icon: unread ? Mail : MailOpen, run: mark },
    pin: {
      ...choice("pin"),
      label: pinned ? "Pin" : "Unpin",
      icon: pinned ? Pin : PinOff,
      run: () => apply({ pinned }),
    },
    move: {
      ...choice("move"),
      run: () =>
        openDialog(<FolderChooser move={(folder) => apply({ folder })} areFiled={rows.some((row) => row.folder)} />),
    },
    delete: { ...choice("delete"), run: () => askToDelete(rows, done) },
  };
}
