/** The page key is a secret that tells this page from one on another port of its host, which gets the same cookie. */
import { store, stored } from "../stored";

const NAME = "page-key";

export function pageKey(): string {
  const key = stored(NAME);
  return typeof key === "string" ? key : "";
}

export function keepPageKey(key: string): void {
  store(NAME, key);
}

/** Puts the key in the URL for a picture, a frame, a download or the event stream, which can't send a header. */
export function withPageKey(path: string, query: Record<string, string> = {}): string {
  return `${path}?${new URLSearchParams({ ...query, page_key: pageKey() }).toString()}`;
}
