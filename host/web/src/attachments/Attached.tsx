import type { ReactNode } from "react";
import type { Attachment, Seq } from "../api/schema";
import { Files } from "../thread/Files";
import type { Made } from "../thread/made";
import { Pictures } from "../thread/Pictures";
import { isImage } from "../thread/Preview";
import "./attachments.css";

/** The files that came with a message. */
export function Attached({ seq, attachments }: { seq: Seq; attachments: Attachment[] }): ReactNode {
  if (attachments.length === 0) return null;
  const files = attachments.map(({ blob, name, size, media_type: type, text }): Made => ({
    seq,
    blob,
    path: name,
    size,
    isPicture: type.startsWith("image/"),
    words: type.startsWith("text/") ? undefined : (text ?? undefined),
  }));
  return (
    <div className="attached">
      <Pictures files={files} />
      <Files label="Attached files" files={files.filter((it) => !isImage(it))} />
    </div>
  );
}
