/** An artifact is a file that a run has made or was given. */

import { api, body } from "../api/client";
import { withPageKey } from "../api/pageKey";
import type { Change, Digest, Seq, View } from "../api/schema";

export interface Artifact {
  /** The server finds the file by this entry. A file that an answer only links to has none, and is found by its path. */
  seq?: Seq;
  /** The blob is present for an attachment, and for a file that a tool returned. */
  blob?: Digest;
  path: string;
  size?: number;
  /** The server says whether an attachment is a picture, whatever its name suggests. */
  isPicture?: boolean;
  /** This is true if a webhook brought the file, so that nobody has vouched for it. */
  isOutside?: boolean | undefined;
  /** This blob holds the text that was read out of a document. */
  words?: Digest | undefined;
}

/** Applies a change to `files`, which is keyed by path on the server. A file that the run only moved is not added. */
export function noteChange(files: Map<string, Artifact>, seq: Seq, change: Change): void {
  // Git's own files and a command's temporary ones are no results.
  if (change.op === "write" && !/^\/tmp\/|\/\.git\//.test(change.at.path))
    files.set(change.at.host, { seq, path: change.at.path, size: change.size });
  if (change.op !== "move" && change.op !== "delete") return;
  const gone = change.op === "move" ? change.from.host : change.at.host;
  const alone = files.get(gone);
  const taken = alone ? [[gone, alone] as const] : [...files].filter(([host]) => host.startsWith(`${gone}/`));
  for (const [host, file] of taken) {
    files.delete(host);
    if (change.op === "delete") continue;
    const rest = host.slice(gone.length);
    // A folder's move names no one file, so a file inside it keeps its own entry.
    files.set(change.to.host + rest, { ...file, ...(alone && { seq }), path: change.to.path + rest });
  }
}

export function nameOf({ path }: Artifact): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function extensionOf(file: Artifact): string {
  return /\.(\w+)$/.exec(file.path)?.[1]?.toLowerCase() ?? "";
}

export function isImage(file: Artifact): boolean {
  return file.isPicture ?? /^(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/.test(extensionOf(file));
}

export function urlOf(thread: string, file: Artifact, view: View, more: Record<string, string> = {}): string {
  const query = { view, name: nameOf(file), ...more };
  if (file.blob) return withPageKey(`/api/threads/${thread}/blobs/${file.blob}`, query);
  if (file.seq === undefined) return withPageKey(`/api/threads/${thread}/file`, { ...query, path: file.path });
  return withPageKey(`/api/threads/${thread}/files/${file.seq}`, query);
}

/** Fetches the start of a file's text, or its preview as a document. */
export function viewOf(id: string, file: Artifact, view: "text" | "document"): Promise<unknown> {
  const { seq, path, blob: digest } = file;
  const query = { view, name: nameOf(file) };
  if (digest) return body(api.GET("/api/threads/{id}/blobs/{digest}", { params: { path: { id, digest }, query } }));
  if (seq === undefined)
    return body(api.GET("/api/threads/{id}/file", { params: { path: { id }, query: { ...query, path } } }));
  return body(api.GET("/api/threads/{id}/files/{seq}", { params: { path: { id, seq }, query } }));
}
