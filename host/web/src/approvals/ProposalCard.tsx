/** This card asks about something that the agent proposes to keep: an automation or a skill. */

import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import type { DecisionKind } from "../api/schema";
import { Button } from "../controls/Button";
import { BareForm } from "../controls/Form";
import { Lines } from "../controls/Lines";
import { Trouble } from "../controls/Trouble";
import { shortcut, type CommandId } from "../frame/commands";
import { CardHead } from "./CardHead";
import { useDecisionKeys } from "./cardKeys";
import { useCardForm, type CardProps } from "./useCardForm";

interface Props<T> extends CardProps {
  /** An edit starts from this value. */
  proposed: T;
  fields: (value: T, change: (part: Partial<T>) => void) => ReactNode;
  /** Turns an edited value into the call's arguments. */
  argumentsOf: (value: T) => unknown;
  /** The children show the proposal while it is not being edited. */
  children: ReactNode;
}

export function ProposalCard<T extends object>(props: Props<T>): ReactNode {
  const { approval, hasKeys, proposed, fields, argumentsOf, children } = props;
  // A draft holds only the fields that were changed.
  const { card, titleId, draft, setDraft, mode, mutate, error, isWaiting, cancel, formProps } = useCardForm<{
    value: Partial<T>;
  }>(props, (edited) => argumentsOf({ ...proposed, ...edited?.value }));
  const changed = draft?.editing?.value;
  const value = { ...proposed, ...changed };

  function start(decision: DecisionKind): void {
    if (isWaiting) return;
    if (decision === "approve") mutate({ decision });
    else {
      flushSync(() => setDraft({ mode: decision }));
      card.current?.querySelector<HTMLElement>("input, textarea")?.focus();
    }
  }

  useDecisionKeys(card, hasKeys && !mode ? ["approve", "edit", "reject"] : [], start);
  const keyOf = (command: CommandId): string | undefined => (hasKeys ? shortcut(command) : undefined);

  return (
    <BareForm className="approval proposal" {...formProps}>
      <CardHead approval={approval} titleId={titleId} />
      <div className="approval-body stack">
        {mode === "edit"
          ? fields(value, (part) => setDraft({ mode, editing: { value: { ...changed, ...part } } }))
          : children}
        {mode === "reject" && (
          <Lines
            label="Reason (optional)"
            value={draft?.message ?? ""}
            onChange={(message) => setDraft({ mode, message })}
          />
        )}
      </div>
      <div className="approval-foot stack">
        <Trouble error={error} />
        {mode ? (
          <div key="confirm" className="buttons">
            <Button type="submit" look="primary" isPending={isWaiting}>
              {mode === "edit" ? "Approve with changes" : "Reject"}
            </Button>
            <Button onPress={cancel}>Cancel</Button>
          </div>
        ) : (
          <div className="buttons">
            <Button
              look="primary"
              icon={Check}
              shortcut={keyOf("approve")}
              isPending={isWaiting}
              onPress={() => start("approve")}
            >
              Approve
            </Button>
            <Button shortcut={keyOf("edit")} isPending={isWaiting} onPress={() => start("edit")}>
              Edit
            </Button>
            <Button shortcut={keyOf("reject")} isPending={isWaiting} onPress={() => start("reject")}>
              Reject
            </Button>
          </div>
        )}
      </div>
    </BareForm>
  );
}
