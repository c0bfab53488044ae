/** This shows what a thread has used, in a line that opens the details. */

import type { ReactNode } from "react";
import { Link } from "wouter";
import type { ThreadView } from "../api/schema";
import { closeDialog, Dialog, openDialog } from "../controls/Dialog";
import { Meter } from "../controls/Meter";
import { Properties } from "../controls/Properties";
import { compact, counted, duration, percent } from "../format";
import { costOf, tokensOf } from "./words";
import "./spending.css";

function Details({ thread: { spent, context } }: { thread: ThreadView }): ReactNode {
  const cached = spent.cached_tokens > 0 ? `, of which ${spent.cached_tokens.toLocaleString()} were cached` : "";
  const facts = {
    Steps: spent.steps.toLocaleString(),
    Input: counted(spent.input_tokens, "token") + cached,
    Output: counted(spent.output_tokens, "token"),
    Cost: costOf(spent),
    Work: duration(spent.ms),
    Context: context && `${context.tokens.toLocaleString()} of ${counted(context.window, "token")}`,
  };
  return (
    <Dialog title="What this thread has used">
      <Properties className="facts" of={facts} />
      {context && <p className="faint small">Older turns are summarised before the context is full.</p>}
      {spent.unpriced && (
        <p className="faint small">
          A model with no price was used, and its cost is not counted.{" "}
          <Link href="/settings/prices" onClick={closeDialog}>
            Give it a price
          </Link>
          .
        </p>
      )}
    </Dialog>
  );
}

export function ThreadSpending({ thread }: { thread: ThreadView }): ReactNode {
  const { spent, context } = thread;
  if (spent.steps === 0) return null;
  return (
    <button
      type="button"
      className="spending"
      aria-haspopup="dialog"
      onClick={() => openDialog(<Details thread={thread} />)}
    >
      <span className="clip">
        {compact(tokensOf(spent))} tokens · {costOf(spent)}
      </span>{" "}
      {context && (
        <span className="context">
          <Meter part={context.tokens} whole={context.window} isLimit />
          {percent(context.tokens / context.window)} of context
        </span>
      )}
    </button>
  );
}
