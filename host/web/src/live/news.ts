/** This module connects the tab to the event stream. */

import { useEffect, useEffectEvent } from "react";
import { withPageKey } from "../api/pageKey";
import { listen, type News } from "./stream";

const listeners = new Set<(news: News) => void>();

function address(): string {
  return withPageKey("/api/events", { brief: "true", deltas: "true" });
}

function tell(news: News): void {
  for (const listener of listeners) listener(news);
}

export function useNews(listener: (news: News) => void): void {
  const hear = useEffectEvent(listener);
  useEffect(() => {
    const own = (news: News): void => hear(news);
    listeners.add(own);
    return () => void listeners.delete(own);
  }, []);
}

/** Without a shared worker, a tab holds a connection only while it can be seen. */
function connectAlone(): () => void {
  let stop: (() => void) | undefined;
  const follow = (): void => {
    stop?.();
    stop = document.hidden ? undefined : listen(address(), tell);
  };
  follow();
  document.addEventListener("visibilitychange", follow);
  return () => {
    stop?.();
    document.removeEventListener("visibilitychange", follow);
  };
}

function connectShared(): () => void {
  const worker = new SharedWorker(new URL("../workers/stream-worker.ts", import.meta.url));
  let leave = (): void => {
    worker.port.postMessage("leave");
    worker.port.close();
  };
  worker.port.onmessage = ({ data }: MessageEvent<News>) => tell(data);
  worker.port.postMessage({ address: address() });
  // The worker can fail to load, as when the page came from the cache while the server was unreachable.
  worker.onerror = () => (leave = connectAlone());
  return () => leave();
}

/** Stays connected until the returned function is called. */
export function connect(): () => void {
  const join = typeof SharedWorker === "undefined" ? connectAlone : connectShared;
  let leave = join();
  const done = new AbortController();
  addEventListener("pagehide", () => leave(), done);
  addEventListener("pageshow", ({ persisted }) => persisted && (leave = join()), done);
  return () => {
    done.abort();
    leave();
  };
}
