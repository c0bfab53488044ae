import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, body } from "../api/client";
import type { ChangedFile } from "../api/schema";
import { Caution } from "../controls/Caution";
import { Fold } from "../controls/Fold";
import { Trouble } from "../controls/Trouble";
import { label } from "../format";
import { Diff } from "../text/Diff";
import { reveal } from "../text/reveal";
import { Name } from "../text/Words";

interface Props {
  thread: string;
  file: ChangedFile;
}

const TONES = { created: "done", changed: "waiting", moved: "running", deleted: "failed" };

function Difference({ thread, file: { key } }: Props): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["changes", thread, key],
    queryFn: () => body(api.GET("/api/threads/{id}/changes/{key}", { params: { path: { id: thread, key } } })),
    // No event announces a change that was made outside Calzone.
    staleTime: 0,
    gcTime: 30_000,
  });
  if (!data) return <Trouble error={error} />;
  return (
    <>
      {data.changed_since && <Caution>It has changed since, so this leads to the file as it is now.</Caution>}
      {data.diff ? (
        <Diff diff={data.diff} />
      ) : (
        <p className="faint">There is no diff: it is empty, too large or not text.</p>
      )}
    </>
  );
}

export function ChangeRow({ thread, file }: Props): ReactNode {
  const { key, happened, path, from, host, has_diff, undone } = file;
  const summary = (
    <>
      <span className={`state ${undone ? "" : TONES[happened]}`}>{label(happened)}</span>
      <span className="grow">
        {from && (
          <>
            <Name>{from}</Name> →{" "}
          </>
        )}
        <Name>{path}</Name>
      </span>
      {undone && <span className="faint small">Undone</span>}
    </>
  );
  return (
    <Fold id={`change ${thread} ${key}`} className="call" summary={summary}>
      <p className="faint small plain-text">On the server: {reveal(host)}</p>
      {has_diff && <Difference thread={thread} file={file} />}
    </Fold>
  );
}
