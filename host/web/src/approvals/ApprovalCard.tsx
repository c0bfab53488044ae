import { useMutation } from "@tanstack/react-query";
import { Check, Hand } from "lucide-react";
import { useEffect, useId, useRef, useState, type ReactNode } from "react";
import type { ApprovalView, DecisionKind, Verdict } from "../api/schema";
import { Button } from "../controls/Button";
import { Trouble } from "../controls/Trouble";
import { SchemaForm, valueOf, type Editing } from "../forms/SchemaForm";
import { shortcut, useCommand, type CommandId } from "../frame/commands";
import { useStored } from "../stored";
import { reveal } from "../text/reveal";
import { draftKey } from "./decide";
import { choicesOf, Request } from "./Request";

/** A decision that is being written. It survives a reload. */
export interface Draft {
  mode: DecisionKind;
  message?: string;
  editing?: Editing;
}

interface Props {
  approval: ApprovalView;
  /** Its place among the thread's cards. The first answers to the keys. */
  index: number;
  decide: (verdict: Verdict) => Promise<void>;
}

/** For this long after it appears or moves up, a card takes no decision: the press was meant for the one before. */
const SETTLING_MS = 400;

/** A decision with a `confirm` opens a form first. */
const DECISIONS: Record<DecisionKind, { verb: string; confirm?: string; field?: string; command?: CommandId }> = {
  approve: { verb: "Approve", command: "approve" },
  edit: { verb: "Edit", confirm: "Approve with changes", command: "edit" },
  reject: { verb: "Reject", confirm: "Reject", field: "Reason (optional)", command: "reject" },
  respond: { verb: "Answer instead", confirm: "Send answer", field: "Your answer" },
  retry: { verb: "Run it again" },
  skip: { verb: "Skip", confirm: "Skip", field: "Reason (optional)" },
};

function useSettled(index: number): boolean {
  const [settledAt, settle] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => settle(index), SETTLING_MS);
    return () => clearTimeout(timer);
  }, [index]);
  return settledAt === index;
}

/** Brings a card into sight, and gives whether it was there already. */
function wasInSight(card: HTMLElement | null): boolean {
  const [own, box] = [card?.getBoundingClientRect(), card?.closest(".scroller")?.getBoundingClientRect()];
  if (own && box && own.height > 0 && own.top < box.bottom - 120 && own.bottom > box.top + 120) return true;
  card?.scrollIntoView({ block: "nearest" });
  return false;
}

export function ApprovalCard({ approval, index, decide }: Props): ReactNode {
  const { title, notes = [], decisions, schema } = approval;
  const [card, titleId] = [useRef<HTMLFormElement>(null), useId()];
  const [draft, setDraft] = useStored<Draft>(draftKey(approval));
  const isQuestion = decisions.length === 1 && decisions[0] === "respond";
  const mode = isQuestion ? "respond" : draft?.mode;
  const editing = draft?.editing ?? { value: approval.arguments };
  const { mutate, error, isPending, isSuccess, reset } = useMutation({
    mutationFn: (verdict: Verdict) =>
      decide(verdict.decision === "edit" ? { ...verdict, arguments: valueOf(editing) } : verdict),
  });
  const isWaiting = !useSettled(index) || isPending || isSuccess;

  function start(decision: DecisionKind): void {
    if (isWaiting) return;
    if (DECISIONS[decision].confirm) {
      setDraft({ mode: decision });
      requestAnimationFrame(() => card.current?.querySelector<HTMLElement>("input, textarea, select")?.focus());
    } else mutate({ decision });
  }

  const takesKey = (decision: DecisionKind): boolean => index === 0 && !mode && decisions.includes(decision);
  useCommand("approve", takesKey("approve") && (() => wasInSight(card.current) && start("approve")));
  useCommand("edit", takesKey("edit") && (() => start("edit")));
  useCommand("reject", takesKey("reject") && (() => start("reject")));

  const form = mode && DECISIONS[mode];
  return (
    <form
      ref={card}
      className="approval"
      aria-labelledby={titleId}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
        key === "Enter" && (ctrlKey || metaKey) && currentTarget.requestSubmit()
      }
      onSubmit={(event) => {
        event.preventDefault();
        if (mode && !isWaiting) mutate({ decision: mode, message: draft?.message });
      }}
    >
      <div className="approval-head">
        <Hand />
        <div className="grow">
          <h3 id={titleId}>{reveal(title)}</h3>
          {notes.map((note, at) => (
            <p key={at}>{reveal(note)}</p>
          ))}
        </div>
      </div>
      <div className="approval-body stack">
        {mode === "edit" ? (
          <SchemaForm
            title="Arguments"
            schema={schema}
            editing={editing}
            onChange={(next) => setDraft({ mode, editing: next })}
          />
        ) : (
          <Request approval={approval} />
        )}
        {isQuestion && choicesOf(approval).length > 0 && (
          <div className="buttons choices">
            {choicesOf(approval).map((message, at) => (
              <Button key={at} isPending={isWaiting} onPress={() => mutate({ decision: "respond", message })}>
                {reveal(message)}
              </Button>
            ))}
          </div>
        )}
        {form?.field && (
          <label className="field">
            <span>{form.field}</span>
            <textarea
              required={mode === "respond"}
              value={draft?.message ?? ""}
              onChange={({ target }) => mode && setDraft({ mode, message: target.value })}
            />
          </label>
        )}
      </div>
      <div className="approval-foot stack">
        <Trouble error={error} />
        <div className="buttons">
          {form ? (
            <Button key="confirm" type="submit" look="primary" isPending={isWaiting}>
              {form.confirm}
            </Button>
          ) : (
            decisions.map((decision, at) => {
              const { verb, command } = DECISIONS[decision];
              return (
                <Button
                  key={decision}
                  look={at === 0 ? "primary" : decision === "respond" ? "quiet" : "plain"}
                  icon={decision === "approve" ? Check : undefined}
                  shortcut={index === 0 && command ? shortcut(command) : undefined}
                  isPending={isWaiting}
                  onPress={() => start(decision)}
                >
                  {verb}
                </Button>
              );
            })
          )}
          {form && !isQuestion && (
            <Button
              onPress={() => {
                setDraft(undefined);
                reset();
              }}
            >
              Cancel
            </Button>
          )}
        </div>
      </div>
    </form>
  );
}
