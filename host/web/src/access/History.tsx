import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, body } from "../api/client";
import type { AccessChangeKind } from "../api/schema";
import { matches } from "../controls/Chooser";
import { LongList } from "../controls/LongList";
import { Trouble } from "../controls/Trouble";
import { fullTime, label } from "../format";
import { reveal } from "../text/reveal";

const TONES: Record<AccessChangeKind, string> = { added: "done", changed: "waiting", removed: "failed" };

export function History({ filter }: { filter: string }): ReactNode {
  const { data, error } = useQuery({
    // The key starts with "access", so the history is refreshed with the other access data.
    queryKey: ["access", "history"],
    queryFn: async () => (await body(api.GET("/api/access/history"))).changes,
  });
  if (!data) return <Trouble error={error} />;
  if (data.length === 0) return <p className="faint">No folder, plugin, skill or server has changed yet.</p>;
  const found = data.filter(({ change, text }) => matches(`${change} ${text}`, filter));
  return (
    <LongList
      items={found}
      first={50}
      noun="change"
      className="entries log"
      aria-label="History"
      empty="Nothing matches."
    >
      {({ at, change, text }, index) => (
        <li key={index}>
          <time dateTime={at}>{fullTime(at)}</time>
          <p className="grow">
            <span className={`state ${TONES[change]}`}>{label(change)}</span> {reveal(text)}
          </p>
        </li>
      )}
    </LongList>
  );
}
