import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { reveal } from "../text/reveal";

export interface Explained {
  message: string;
  hint?: string | null;
}

/** A cause and its next step. */
export function Trouble({ error }: { error: Explained | null | undefined }): ReactNode {
  if (!error) return null;
  return (
    <div className="trouble" role="alert">
      <CircleAlert />
      <p>
        {reveal(error.message)} {error.hint && reveal(error.hint)}
      </p>
    </div>
  );
}
