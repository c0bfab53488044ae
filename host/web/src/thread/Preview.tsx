/** This dialog previews a file that a run made or was given. Nothing in the file can run or load. */

import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import Papa from "papaparse";
import { useState, type ReactNode } from "react";
import { api, body } from "../api/client";
import type { Preview as Start } from "../api/schema";
import { Dialog } from "../controls/Dialog";
import { Segments } from "../controls/Segments";
import { Trouble } from "../controls/Trouble";
import { size } from "../format";
import { Code } from "../text/Code";
import { Markdown } from "../text/Markdown";
import { reveal } from "../text/reveal";
import { Table } from "../text/Value";
import { nameOf, urlOf, type Artifact } from "./artifacts";

interface Props {
  thread: string;
  file: Artifact;
}

const VIEWS = [
  { id: "shown", label: "Preview" },
  { id: "source", label: "Source" },
];

function extensionOf(file: Artifact): string {
  return /\.(\w+)$/.exec(file.path)?.[1]?.toLowerCase() ?? "";
}

export function isImage(file: Artifact): boolean {
  return file.isPicture ?? /^(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/.test(extensionOf(file));
}

export function DownloadLink({ thread, file }: Props): ReactNode {
  return (
    <a
      className="button icon quiet"
      href={urlOf(thread, file, "download")}
      download
      aria-label={`Download ${nameOf(file)}`}
      title="Download"
    >
      <Download />
    </a>
  );
}

function startOf({ thread: id, file }: Props): Promise<unknown> {
  const { seq, words, blob } = file;
  const digest = words ?? blob;
  const query = { view: "text" } as const;
  if (digest) return body(api.GET("/api/threads/{id}/blobs/{digest}", { params: { path: { id, digest }, query } }));
  return body(api.GET("/api/threads/{id}/files/{seq}", { params: { path: { id, seq }, query } }));
}

function Spreadsheet({ text }: { text: string }): ReactNode {
  // Papa Parse assumes that all lines end like the first, and Excel may name the separator on a line of its own.
  const lines = text.replace(/\r\n?/g, "\n");
  const [named = "", delimiter] = /^sep=(.)\n/.exec(lines) ?? [];
  const [head = [], ...rows] = Papa.parse<string[]>(lines.slice(named.length), {
    delimiter,
    skipEmptyLines: "greedy",
  }).data;
  return <Table head={head} rows={rows} />;
}

/** Returns the rendered file, or nothing if it has no better form than its text. */
function laidOut({ thread, file }: Props, text: string | null | undefined): ReactNode {
  const extension = extensionOf(file);
  if (isImage(file)) return <img src={urlOf(thread, file, "download")} alt={nameOf(file)} />;
  if (typeof text !== "string") return undefined;
  if (/^html?$/.test(extension)) return <iframe sandbox="" title={nameOf(file)} src={urlOf(thread, file, "page")} />;
  if (/^(md|markdown)$/.test(extension)) return <Markdown text={text} />;
  return /^[ct]sv$/.test(extension) ? <Spreadsheet text={text} /> : undefined;
}

export function Preview(props: Props): ReactNode {
  const { file } = props;
  const [view, setView] = useState("shown");
  const { data, error } = useQuery({
    queryKey: ["preview", props],
    queryFn: () => startOf(props) as Promise<Start>,
    gcTime: 0,
  });
  const shown = data && laidOut(props, data.text);
  const source = typeof data?.text === "string" && <Code text={data.text} language={extensionOf(file)} />;
  const tools = (
    <>
      {shown && source && <Segments label="View" value={view} options={VIEWS} onChange={setView} />}
      {data && <DownloadLink {...props} />}
    </>
  );
  return (
    <Dialog title={reveal(nameOf(file))} size="large" tools={tools}>
      <Trouble error={error} />
      {data && (
        <>
          <div className="preview" tabIndex={0}>
            {(view === "shown" && shown) || source || (
              <p className="faint">This kind of file has no preview. Download it to open it.</p>
            )}
          </div>
          <p className="faint small">
            {reveal(file.path)} · {size(file.words ? file.size : data.size)}
            {file.words && " · This is the text that was read from it."}
            {data.cut && !isImage(file) && source && " · Only its start is shown."}
          </p>
        </>
      )}
    </Dialog>
  );
}
