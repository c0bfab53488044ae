/** All tabs share one event stream, because a browser allows only six connections to a server. */

import { listen, type News } from "../live/stream";

declare const self: SharedWorkerGlobalScope;

const tabs = new Set<MessagePort>();
let stop: (() => void) | undefined;

function tellAll(news: News): void {
  for (const tab of tabs) tab.postMessage(news);
}

self.addEventListener("connect", ({ ports: [tab] }) => {
  if (!tab) return;
  tab.onmessage = ({ data }: MessageEvent<"leave" | { address: string }>) => {
    if (data === "leave") {
      tabs.delete(tab);
      if (tabs.size === 0) stop?.();
      return;
    }
    tabs.add(tab);
    // The new tab may have just signed in, and must hear that the stream is up.
    stop?.();
    stop = listen(data.address, tellAll);
  };
});
