/** The three ways to give a draft a file: a button, a drop and a paste. */

import { Paperclip } from "lucide-react";
import { useCallback, type ClipboardEvent, type ReactNode } from "react";
import { FileTrigger } from "react-aria-components";
import { IconButton } from "../controls/Button";
import { DropTarget } from "../controls/DropTarget";
import { attach } from "./uploads";

export function attachPasted(owner: string, event: ClipboardEvent): void {
  const { files, types } = event.clipboardData;
  // An office program offers a picture of the text that was copied, beside that text.
  if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
  event.preventDefault();
  attach(owner, [...files]);
}

export function Attach({ owner }: { owner: string }): ReactNode {
  const take = useCallback((files: File[]) => attach(owner, files), [owner]);
  return (
    <>
      <FileTrigger allowsMultiple onSelect={(files) => take([...(files ?? [])])}>
        {/* On a phone, the composer would fold up under the finger as its field lost the focus. */}
        <IconButton icon={Paperclip} label="Attach files" preventFocusOnPress />
      </FileTrigger>
      <DropTarget take={take}>Drop it to attach it</DropTarget>
    </>
  );
}
