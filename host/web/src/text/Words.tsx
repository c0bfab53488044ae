/** These components set apart what a plugin or a model wrote, so that it can't pass for the page's own words. */

import type { ReactNode } from "react";
import { reveal } from "./reveal";

/** Quotes a sentence, or shows nothing if it is empty. */
export function Words({ by, children }: { by?: string; children: string | null | undefined }): ReactNode {
  if (!children?.trim()) return null;
  return (
    <p className="words">
      {by && `${by}: `}
      <q>{reveal(children)}</q>
    </p>
  );
}

/** Shows a name, a host or a path as code. */
export function Name({ children }: { children: string }): ReactNode {
  return <code className="name">{reveal(children)}</code>;
}
