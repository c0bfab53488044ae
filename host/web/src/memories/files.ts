import { api, body, hasCode } from "../api/client";
import type { Memory } from "../api/schema";

const MOST_COPIES = 100;

/** Reads a memory, or returns `null` if there is no such file. */
export async function read(name: string): Promise<Memory | null> {
  try {
    return await body(api.GET("/api/memories/file", { params: { query: { name } } }));
  } catch (error) {
    if (hasCode(error, "not-found")) return null;
    throw error;
  }
}

export function withExtension(name: string): string {
  return `${name.trim().replace(/\.md$/i, "")}.md`;
}

export async function write(draft: Memory): Promise<void> {
  await api.PUT("/api/memories/file", { body: draft });
}

/** Writes a memory under the first free numbered name, and returns that name. */
export async function writeCopy({ name, text }: Memory): Promise<string> {
  for (let number = 2; ; number++) {
    const copy = name.replace(/\.md$/, `-${number}.md`);
    try {
      await write({ name: copy, text, version: null });
      return copy;
    } catch (error) {
      if (!hasCode(error, "conflict") || number === MOST_COPIES) throw error;
    }
  }
}
