import type { ReactNode } from "react";
import { Link } from "wouter";
import { isFields, isList } from "../api/json";
import { useServers } from "../api/queries";
import type { ApprovalView } from "../api/schema";
import { Fold } from "../controls/Fold";
import { pluginOf } from "../plugins/names";
import { Diff } from "../text/Diff";
import { Markdown } from "../text/Markdown";
import { reveal } from "../text/reveal";
import { Value } from "../text/Value";
import { Words } from "../text/Words";

export function choicesOf({ arguments: given }: ApprovalView): string[] {
  return isFields(given) && isList(given.choices) ? given.choices.filter((it) => typeof it === "string") : [];
}

function About({ tool, description }: { tool: string; description: string }): ReactNode {
  const isServed = useServers().data?.servers.some(({ id }) => id === pluginOf(tool));
  return <Words by={isServed ? "Its server says" : "Its plugin says"}>{description}</Words>;
}

/** Shows what will happen, in the form that is quickest to judge. */
export function Request({
  approval: { id, kind, tool, diff, request, description, arguments: given },
}: {
  approval: ApprovalView;
}): ReactNode {
  if (kind === "budget") {
    // A run that was restored from a backup gets a budget card too, but one with no amounts.
    if (!isFields(given) || Object.keys(given).length === 0)
      return <p className="faint">Calzone was restored from a backup. This thread ends where that was taken.</p>;
    return (
      <p className="faint">
        The limits are in <Link href="/settings/budgets">Settings &gt; Budgets</Link>.
      </p>
    );
  }
  if (kind === "erase")
    return <p className="faint">Its time in the Trash, or the time that you keep threads for, is over.</p>;
  if (kind === "question" && isFields(given) && typeof given.question === "string")
    return <Markdown text={given.question} />;
  if (tool === "request_access" && isFields(given) && typeof given.reason === "string") {
    const { reason, ...rest } = given;
    return (
      <>
        <Words by="The reason that it gives">{reason}</Words>
        <Value value={rest} />
      </>
    );
  }
  if (!diff && !request) {
    return (
      <>
        {tool && description && <About tool={tool} description={description} />}
        <Value value={given} />
      </>
    );
  }
  return (
    <div>
      {diff ? (
        <Diff diff={diff} />
      ) : (
        <pre className="outgoing" aria-label="What would be sent" tabIndex={0}>
          {reveal(request ?? "")}
        </pre>
      )}
      <Fold id={`arguments ${id}`} className="aside" summary="Arguments">
        <Value value={given} />
      </Fold>
    </div>
  );
}
