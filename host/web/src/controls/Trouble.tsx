import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";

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
        {error.message} {error.hint}
      </p>
    </div>
  );
}
