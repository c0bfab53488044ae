/** A file can be attached to a draft with a button, a drop or a paste. */

import { Paperclip } from "lucide-react";
import { useCallback, type ClipboardEvent, type ReactNode } from "react";
import { FileTrigger } from "react-aria-components";
import { IconButton } from "../controls/Button";
import { DropTarget } from "../controls/DropTarget";
import { attach } from "./uploads";

export function attachPasted(owner: string, event: ClipboardEvent): void {
  const { files, types } = event.clipboardData;
  // An office program puts a picture of copied text on the clipboard too, and that picture is not an attachment.
  if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
  event.preventDefault();
  attach(owner, [...files]);
}

export function Attach({ owner }: { owner: string }): ReactNode {
  const take = useCallback((files: File[]) => attach(owner, files), [owner]);
  return (
    <>
      <FileTrigger allowsMultiple onSelect={(files) => take([...(files ?? [])])}>
        {/* The field must keep the focus, or a phone's composer would fold up under the finger. */}
        <IconButton icon={Paperclip} label="Attach files" preventFocusOnPress />
      </FileTrigger>
      <DropTarget take={take}>Drop it to attach it</DropTarget>
    </>
  );
}
