import type { Brief, Delta } from "../api/schema";

export type News =
  | { kind: "up" }
  | { kind: "down" }
  | { kind: "rearranged" }
  | { kind: "entry"; entry: Brief }
  | { kind: "delta"; delta: Delta };

/** The server sends a heartbeat after 15 s of quiet. */
const LONGEST_SILENCE_MS = 35_000;
const LONGEST_PAUSE_MS = 3000;

/** Keeps the event stream open until the returned function is called. Events between `down` and `up` are lost. */
export function listen(address: string, tell: (news: News) => void): () => void {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;

  function close(): void {
    clearTimeout(timer);
    source?.close();
  }

  function lost(): void {
    close();
    tell({ kind: "down" });
    timer = setTimeout(open, Math.min(250 * 2 ** failures++, LONGEST_PAUSE_MS));
  }

  function alive(news?: News): void {
    clearTimeout(timer);
    timer = setTimeout(lost, LONGEST_SILENCE_MS);
    if (news) tell(news);
  }

  function open(): void {
    alive();
    source = new EventSource(address);
    source.onerror = lost;
    source.onopen = () => {
      failures = 0;
      alive({ kind: "up" });
    };
    source.onmessage = ({ data }: MessageEvent<string>) => alive({ kind: "entry", entry: JSON.parse(data) as Brief });
    source.addEventListener("delta", ({ data }: MessageEvent<string>) =>
      alive({ kind: "delta", delta: JSON.parse(data) as Delta }),
    );
    source.addEventListener("rearranged", () => alive({ kind: "rearranged" }));
    source.addEventListener("beat", () => alive());
  }

  open();
  return close;
}
