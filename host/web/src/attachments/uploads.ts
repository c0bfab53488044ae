/** Each file of a draft is uploaded as soon as it is attached, and the draft keeps its id or the refusal. */

import { api, body, Problem } from "../api/client";
import type { Explained } from "../controls/Trouble";
import { size } from "../format";
import { store, stored, useStored } from "../stored";

const MOST_BYTES = 50 << 20;
const MOST_FILES = 20;

/** An upload with neither `id` nor `refusal` is still under way. */
export interface Upload {
  key: string;
  name: string;
  size: number;
  isPicture: boolean;
  id?: string;
  refusal?: Explained;
}

const INTERRUPTED = { message: "Its upload was cut off.", hint: "Attach it again." };

const underway = new Map<string, { done: Promise<void>; stop: AbortController }>();

const keyOf = (owner: string): string => `draft/${owner}/attachments`;

/** Marks as interrupted each unfinished upload that this tab is not sending, since it was lost with its page. */
function settled(uploads: Upload[] = []): Upload[] {
  return uploads.map((it) => (it.id || it.refusal || underway.has(it.key) ? it : { ...it, refusal: INTERRUPTED }));
}

function uploadsOf(owner: string): Upload[] {
  return (stored(keyOf(owner)) as Upload[] | undefined) ?? [];
}

function edit(owner: string, change: (uploads: Upload[]) => Upload[]): void {
  const uploads = change(uploadsOf(owner));
  store(keyOf(owner), uploads.length > 0 ? uploads : undefined);
}

export function useUploads(owner: string): Upload[] {
  return settled(useStored<Upload[]>(keyOf(owner))[0]);
}

function refusalOf(owner: string, file: File): Explained | undefined {
  if (file.size > MOST_BYTES)
    return {
      message: `It is ${size(file.size)}, and the limit is ${size(MOST_BYTES)}.`,
      hint: "Grant its folder instead.",
    };
  if (settled(uploadsOf(owner)).filter(({ refusal }) => !refusal).length >= MOST_FILES)
    return { message: `A message takes at most ${MOST_FILES} files.`, hint: "Send it with the next one." };
  return undefined;
}

async function upload(file: File, signal: AbortSignal): Promise<Pick<Upload, "id" | "refusal">> {
  try {
    // Without this read, a folder or a deleted file would fail as if the server were unreachable.
    await file.slice(0, 1).arrayBuffer();
  } catch {
    return { refusal: { message: "The browser can't read it.", hint: "If it is a folder, attach its files." } };
  }
  try {
    const { id } = await body(
      api.POST("/api/attachments", {
        params: { query: { name: file.name } },
        headers: { "content-type": "application/octet-stream" },
        body: file,
        bodySerializer: () => file,
        signal,
      }),
    );
    return { id };
  } catch (error) {
    const isRefused = error instanceof Problem && error.code !== "away";
    return { refusal: isRefused ? { message: error.message, hint: error.hint, remedy: error.remedy } : INTERRUPTED };
  }
}

export function attach(owner: string, files: File[]): void {
  for (const file of files) {
    // `randomUUID` is missing from a page that is served over plain HTTP.
    const key = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const refusal = refusalOf(owner, file);
    if (!refusal) {
      const stop = new AbortController();
      const done = upload(file, stop.signal).then((outcome) => {
        underway.delete(key);
        edit(owner, (all) => all.map((it) => (it.key === key ? { ...it, ...outcome } : it)));
      });
      underway.set(key, { done, stop });
    }
    const isPicture = file.type.startsWith("image/");
    edit(owner, (all) => [...all, { key, name: file.name, size: file.size, isPicture, refusal }]);
  }
}

export function detach(owner: string, key: string): void {
  const id = uploadsOf(owner).find((it) => it.key === key)?.id;
  // If the server is unreachable, the upload expires there by itself.
  if (id) api.DELETE("/api/attachments/{id}", { params: { path: { id } } }).catch(() => undefined);
  edit(owner, (all) => all.filter((it) => it.key !== key));
  underway.get(key)?.stop.abort();
}

/** Waits for the uploads, and sends nothing if one fails, since the user has not yet seen that it is missing. */
export async function sendWithFiles(owner: string, send: (attachments: string[]) => Promise<unknown>): Promise<void> {
  const awaited = new Set<string>();
  for (let next; (next = uploadsOf(owner).filter(({ key }) => underway.has(key))).length > 0;) {
    for (const { key } of next) awaited.add(key);
    await Promise.race(next.flatMap(({ key }) => underway.get(key)?.done ?? []));
  }
  const uploads = uploadsOf(owner);
  if (uploads.some(({ key, id }) => awaited.has(key) && !id))
    throw new Problem(
      "invalid",
      "Nothing was sent, since a file could not be attached.",
      "Send again to go without it.",
    );
  await send(uploads.flatMap(({ id }) => id ?? []));
  edit(owner, (all) => all.filter(({ key }) => !uploads.some((it) => it.key === key)));
}
