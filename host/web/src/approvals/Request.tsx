import type { ReactNode } from "react";
import { isFields, isList } from "../api/json";
import type { ApprovalView } from "../api/schema";
import { Fold } from "../controls/Fold";
import { Diff } from "../text/Diff";
import { Markdown } from "../text/Markdown";
import { reveal } from "../text/reveal";
import { Value } from "../text/Value";

export function choicesOf({ arguments: given }: ApprovalView): string[] {
  return isFields(given) && isList(given.choices) ? given.choices.filter((it) => typeof it === "string") : [];
}

/** What will happen, in the form that is quickest to judge. */
export function Request({
  approval: { id, kind, diff, description, arguments: given },
}: {
  approval: ApprovalView;
}): ReactNode {
  if (kind === "budget") return null;
  if (kind === "question" && isFields(given) && typeof given.question === "string")
    return <Markdown text={given.question} />;
  if (!diff) {
    return (
      <>
        {description && <p className="faint">Its plugin says: {reveal(description)}</p>}
        <Value value={given} />
      </>
    );
  }
  return (
    <div>
      <Diff diff={diff} />
      <Fold id={`arguments ${id}`} className="aside" summary="Arguments">
        <Value value={given} />
      </Fold>
    </div>
  );
}
