/** The files that a run has made. */

import { withPageKey } from "../api/pageKey";
import type { Change, Digest, Seq } from "../api/schema";

export interface Artifact {
  /** The entry that the server finds it by. */
  seq: Seq;
  /** Present for a file that a tool returned. */
  blob?: Digest;
  path: string;
  size: number;
  /** Known for an attachment, whatever its name says. */
  isPicture?: boolean;
  /** A webhook brought it, so nobody has vouched for it. */
  isOutside?: boolean | undefined;
  /** The blob of the text that was read out of a document. */
  words?: Digest | undefined;
}

/** `files` is keyed by where each lies on the server. A file that the run only moved is not its work. */
export function noteChange(files: Map<string, Artifact>, seq: Seq, change: Change): void {
  if (change.op === "write") files.set(change.at.host, { seq, path: change.at.path, size: change.size });
  if (change.op !== "move" && change.op !== "delete") return;
  const gone = change.op === "move" ? change.from.host : change.at.host;
  const file = files.get(gone);
  if (file) files.delete(gone);
  else for (const host of files.keys()) if (host.startsWith(`${gone}/`)) files.delete(host);
  if (file && change.op === "move") files.set(change.to.host, { ...file, seq, path: change.to.path });
}

export function nameOf({ path }: Artifact): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function urlOf(thread: string, file: Artifact, view: "download" | "page"): string {
  const source = file.blob ? `blobs/${file.blob}` : `files/${file.seq}`;
  return withPageKey(`/api/threads/${thread}/${source}`, { view, name: nameOf(file) });
}
