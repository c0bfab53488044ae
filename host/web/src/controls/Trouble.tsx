import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Error } from "../api/schema";
import { reveal } from "../text/reveal";
import { RemedyLink } from "./RemedyLink";

export type Explained = Pick<Error, "message" | "hint" | "remedy">;

/** Shows an error's message, hint and remedy as running text. */
export function Explanation({ error: { message, hint, remedy } }: { error: Explained }): ReactNode {
  return (
    <>
      {reveal(hint ? `${message} ${hint}` : message)} <RemedyLink remedy={remedy} />
    </>
  );
}

export function Trouble({ error }: { error: Explained | null | undefined }): ReactNode {
  if (!error) return null;
  return (
    <div className="trouble" role="alert">
      <CircleAlert />
      <p>
        <Explanation error={error} />
      </p>
    </div>
  );
}
