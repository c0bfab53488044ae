import { ArchiveRestore, Mail, MailOpen, Pin, PinOff } from "lucide-react";
import type { Filing, ThreadRow } from "../api/schema";
import { Ask } from "../controls/Ask";
import { openDialog } from "../controls/Dialog";
import type { Choice } from "../controls/Menu";
import { attempt } from "../controls/toast";
import { choice } from "../frame/commands";
import { closeThread, here } from "../frame/place";
import { forEach, updateThread } from "./each";
import { FolderChooser } from "./folders";
import { areTrashed, askToDelete } from "./trash";

export function askToRename({ id, title }: ThreadRow): void {
  openDialog(
    <Ask
      title="Rename thread"
      field={{ label: "Title", value: title }}
      verb="Rename"
      act={(text) => updateThread(id, { title: text })}
    />,
  );
}

export function threadActions(
  rows: ThreadRow[],
  done: () => void = () => undefined,
): Record<"mark" | "pin" | "move" | "delete", Choice> {
  const apply = (filing: Filing): void => attempt(forEach(rows, (id) => updateThread(id, filing)).then(done));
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
    move: areTrashed(rows)
      ? { ...choice("move"), label: "Restore", icon: ArchiveRestore, run: () => apply({ trashed: false }) }
      : {
          ...choice("move"),
          run: () =>
            openDialog(
              <FolderChooser move={(folder) => apply({ folder })} areFiled={rows.some((row) => row.folder)} />,
            ),
        },
    delete: { ...choice("delete"), label: areTrashed(rows) ? "Erase" : "Delete", run: () => askToDelete(rows, done) },
  };
}
