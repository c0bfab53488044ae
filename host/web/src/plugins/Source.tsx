/** These components ask where a plugin comes from, and show the server's progress in fetching it. */

import { useQuery } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { api, body } from "../api/client";
import type { Examining } from "../api/schema";
import { Line } from "../controls/Line";
import { size } from "../format";

export interface Origin {
  source: string;
  digest: string;
}

export function wantedOf({ source, digest }: Origin): { source: string; digest: string | undefined } {
  return { source: source.trim(), digest: digest.trim() || undefined };
}

/** Only a file or folder on the server can be watched. */
export function isLocal(source: string): boolean {
  return /^[/~]/.test(source);
}

export function SourceFields({ origin, onChange }: { origin: Origin; onChange: (origin: Origin) => void }): ReactNode {
  return (
    <>
      <Line
        label="Source"
        about="The path of a .wasm, ZIP or folder on the server, an https URL, or an OCI reference. A Claude Code plugin is a folder or ZIP too."
        autoFocus
        required
        value={origin.source}
        onChange={(source) => onChange({ ...origin, source })}
      />
      <Line
        label="Digest (optional)"
        about="If you give one, anything else is refused."
        placeholder="sha256:…"
        value={origin.digest}
        onChange={(digest) => onChange({ ...origin, digest })}
      />
    </>
  );
}

function stageOf(work: Examining | undefined): string {
  if (!work) return "Reading it";
  if (work.compiling) return `Compiling ${size(work.bytes)}. A large plugin can take minutes.`;
  return `Downloading: ${size(work.bytes)}${work.total ? ` of ${size(work.total)}` : ""}`;
}

/** No event reports progress, so this polls for as long as it is shown. */
export function Progress({ source }: { source: string }): ReactNode {
  const { data } = useQuery({
    queryKey: ["inspections"],
    queryFn: () => body(api.GET("/api/inspections")),
    refetchInterval: 300,
    gcTime: 0,
  });
  const work = data?.sources.find((it) => it.source === source.trim());
  return (
    <div className="progress">
      <p className="notice" role="status">
        <LoaderCircle className="spin" /> {stageOf(work)}
      </p>
      {work?.total && !work.compiling ? <progress aria-label="Download" value={work.bytes} max={work.total} /> : null}
    </div>
  );
}
