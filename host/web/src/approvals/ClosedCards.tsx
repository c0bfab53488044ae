/** A card that closes without a decision in this tab leaves a note, which holds whatever the user had written on it. */

import { useMemo, useState, type ReactNode } from "react";
import { textOf } from "../api/json";
import { useEntries } from "../api/queries";
import type { Approval, Decision, DecisionKind, Recorded, ThreadView } from "../api/schema";
import { useDraft } from "../compose/drafts";
import { Button } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";
import type { Editing } from "../forms/SchemaForm";
import { runCommand } from "../frame/commands";
import { store, stored, useStored } from "../stored";
import { reveal } from "../text/reveal";
import { Value } from "../text/Value";
import { draftKey, useDecidedHere } from "./decide";
import type { CardDraft } from "./useCardForm";

type Draft = Partial<CardDraft<Editing>>;

interface Closed {
  approval: Approval;
  /** There is no decision if the run ended first. */
  decision?: Decision;
}

const DECIDED: Record<DecisionKind, string> = {
  approve: "approved",
  edit: "edited and approved",
  reject: "rejected",
  respond: "answered",
  retry: "run again",
  skip: "skipped",
};

function closedCards(entries: Recorded[]): Closed[] {
  const open = new Map<string, Approval>();
  const closed: Closed[] = [];
  for (const entry of entries) {
    if (entry.type === "approval") open.set(entry.approval.id, entry.approval);
    if (entry.type === "decision") {
      const approval = open.get(entry.approval);
      if (approval) closed.push({ approval, decision: entry.decision });
      open.delete(entry.approval);
    }
    if (entry.type === "run_ended") {
      closed.push(...[...open.values()].map((approval) => ({ approval })));
      open.clear();
    }
  }
  return closed;
}

function whatHappened(decision: Decision | undefined): string {
  if (!decision) return "The run ended before you decided.";
  if (decision.expired) return "This expired before you decided.";
  return `This was ${DECIDED[decision.kind]} on another device or in another window.`;
}

/** Returns what the user wrote. A card with a form of its own stores that form's values as its draft. */
function writtenIn(draft: Draft | undefined): unknown {
  if (!draft?.mode) return draft;
  if (draft.editing) return "json" in draft.editing ? draft.editing.json : draft.editing.value;
  return draft.message?.trim() ? draft.message : undefined;
}

function Note({ thread, approval, decision, dismiss }: Closed & { thread: string; dismiss: () => void }): ReactNode {
  const [draft] = useStored<Draft>(draftKey({ thread, id: approval.id }));
  const [reply, setReply] = useDraft<string>(thread, "message");
  const written = writtenIn(draft);
  // The transcript already says that a run ended, a card expired or a limit was raised.
  if (written === undefined && (!decision || decision.expired || decision.released)) return null;
  function moveToReply(): void {
    setReply(reply ? `${reply}\n\n${textOf(written)}` : textOf(written));
    dismiss();
    runCommand("reply");
  }
  return (
    <section className="card stack closed-card" aria-label="Closed card">
      <div aria-live="polite">
        <strong>{whatHappened(decision)}</strong>
        <p className="faint">{reveal(approval.card.title)}</p>
      </div>
      {written !== undefined && (
        <>
          <p>What you wrote here was not used. It is kept until you dismiss it:</p>
          <Value value={written} />
        </>
      )}
      <div className="buttons">
        {written !== undefined && <Button onPress={moveToReply}>Put it in a reply</Button>}
        <Button look="quiet" onPress={dismiss}>
          Dismiss
        </Button>
        {written !== undefined && <CopyButton text={textOf(written)} label="Copy what you wrote" />}
      </div>
    </section>
  );
}

export function ClosedCards({ thread: { id: thread, approvals } }: { thread: ThreadView }): ReactNode {
  const entries = useEntries(thread).data;
  const closed = useMemo(() => closedCards(entries ?? []), [entries]);
  const decidedHere = useDecidedHere();
  /** Each card that was open while this thread showed maps to true, until its note is dismissed. */
  const [seen, setSeen] = useState<Record<string, boolean>>({});
  const unseen = approvals.filter(({ id }) => !(id in seen));
  if (unseen.length > 0) setSeen({ ...seen, ...Object.fromEntries(unseen.map(({ id }) => [id, true])) });

  function dismiss(id: string): void {
    store(draftKey({ thread, id }), undefined);
    setSeen({ ...seen, [id]: false });
  }

  return closed
    .filter(({ approval: { id } }) => !decidedHere[id] && (seen[id] ?? stored(draftKey({ thread, id })) !== undefined))
    .map((it) => <Note key={it.approval.id} {...it} thread={thread} dismiss={() => dismiss(it.approval.id)} />);
}
