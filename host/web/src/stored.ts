/** Drafts and preferences are kept in this browser, shared between its tabs, and never sent anywhere. */

import { useCallback, useMemo, useSyncExternalStore } from "react";
import { parseJson } from "./api/json";

/** This holds what didn't fit in the browser's storage. It lasts as long as the tab, which asks before it closes. */
const unsaved = new Map<string, string>();
const watchers = new Set<() => void>();

function changed(): void {
  for (const watcher of watchers) watcher();
}

addEventListener("storage", changed);
addEventListener("beforeunload", (event) => {
  if (unsaved.size > 0) event.preventDefault();
});

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

function read(key: string): string | null {
  return unsaved.get(key) ?? localStorage.getItem(key);
}

function parse(text: string | null): unknown {
  try {
    return text === null ? undefined : parseJson(text);
  } catch {
    return undefined;
  }
}

export function stored(key: string): unknown {
  return parse(read(key));
}

/** Storing `undefined` removes the key. */
export function store(key: string, value: unknown): void {
  unsaved.delete(key);
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    unsaved.set(key, JSON.stringify(value));
  }
  changed();
}

export function forget(prefix: string): void {
  for (const key of [...Object.keys(localStorage), ...unsaved.keys()])
    if (key.startsWith(prefix)) store(key, undefined);
}

export function useStored<T>(key: string): [T | undefined, (value: T | undefined) => void] {
  const text = useSyncExternalStore(watch, () => read(key));
  const value = useMemo(() => parse(text) as T | undefined, [text]);
  return [value, useCallback((next: T | undefined) => store(key, next), [key])];
}
