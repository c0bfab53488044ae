import type { ReactNode } from "react";
import { Portioned } from "../controls/Portioned";
import { counted } from "../format";
import { reveal } from "./reveal";

interface Line {
  kind: "added" | "removed" | "same" | "gap";
  text: string;
  /** In the new file, or for a removed line in the old. */
  number?: number;
}

function parse(diff: string): Line[] {
  const lines: Line[] = [];
  let [before, after, isInHunk] = [0, 0, false];
  for (const line of diff.replace(/\n$/, "").split("\n")) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const text = line.slice(1).replace(/\r$/, "");
    if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[2])];
      if (isInHunk) lines.push({ kind: "gap", text: "⋯" });
      isInHunk = true;
    } else if (!isInHunk && /^(---|\+\+\+) /.test(line)) continue;
    else if (line.startsWith("+")) lines.push({ kind: "added", text, number: after++ });
    else if (line.startsWith("-")) lines.push({ kind: "removed", text, number: before++ });
    else if (line.startsWith(" ")) {
      lines.push({ kind: "same", text, number: after++ });
      before++;
    } else lines.push({ kind: "gap", text: line.replace(/^\\ /, "") });
  }
  return lines;
}

const TAGS = { added: "ins", removed: "del", same: "span", gap: "span" } as const;

/** A unified diff. */
export function Diff({ diff }: { diff: string }): ReactNode {
  const lines = parse(diff);
  const count = (kind: Line["kind"]): number => lines.filter((line) => line.kind === kind).length;
  return (
    <div>
      <Portioned total={lines.length} first={300} noun="line">
        {(shown) => (
          <figure className="diff">
            <figcaption>
              {counted(count("added"), "line")} added, {count("removed").toLocaleString()} removed
            </figcaption>
            <div tabIndex={0}>
              {lines.slice(0, shown).map(({ kind, text, number }, index) => {
                const Tag = TAGS[kind];
                return (
                  <div key={index} className={kind} data-number={number}>
                    <Tag>{reveal(text)}</Tag>
                  </div>
                );
              })}
            </div>
          </figure>
        )}
      </Portioned>
    </div>
  );
}
