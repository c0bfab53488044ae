/** What a plugin or a model wrote, set apart so that it can't pass for the page's own words. */

import type { ReactNode } from "react";
import { reveal } from "./reveal";

/** A sentence. Nothing is shown for an empty one. */
export function Words({ by, children }: { by?: string; children: string | null | undefined }): ReactNode {
  if (!children?.trim()) return null;
  return (
    <p className="words">
      {by && `${by}: `}
      <q>{reveal(children)}</q>
    </p>
  );
}

/** A name, a host or a path. */
export function Name({ children }: { children: string }): ReactNode {
  return <code className="name">{reveal(children)}</code>;
}
