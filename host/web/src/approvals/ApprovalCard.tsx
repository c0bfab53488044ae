import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import type { DecisionKind } from "../api/schema";
import { Button } from "../controls/Button";
import { BareForm } from "../controls/Form";
import { RemedyLink } from "../controls/RemedyLink";
import { Trouble } from "../controls/Trouble";
import { SchemaForm, valueOf, type Editing } from "../forms/SchemaForm";
import { shortcut, useCommand, type CommandId } from "../frame/commands";
import { Diff } from "../text/Diff";
import { reveal } from "../text/reveal";
import { CardHead } from "./CardHead";
import { useDecisionKeys } from "./cardKeys";
import { OfferChoices, SwitchChoices } from "./Lasting";
import { OfferWarning } from "./OfferWarning";
import { choicesOf, Request } from "./Request";
import { useCardForm, type CardProps } from "./useCardForm";

/** A decision with a `confirm` opens a form first. */
const DECISIONS: Record<DecisionKind, { verb: string; confirm?: string; field?: string; command?: CommandId }> = {
  approve: { verb: "Approve", command: "approve" },
  edit: { verb: "Edit", confirm: "Approve with changes", command: "edit" },
  reject: { verb: "Reject", confirm: "Reject", field: "Reason (optional)", command: "reject" },
  respond: { verb: "Answer instead", confirm: "Send answer", field: "Your answer" },
  retry: { verb: "Run it again" },
  skip: { verb: "Skip", confirm: "Skip", field: "Reason (optional)" },
};

/** At a budget's limit or after a restore, the user judges no request, and only lets the run go on or stops it. */
const AT_A_LIMIT: Partial<typeof DECISIONS> = {
  approve: { verb: "Go on", command: "approve" },
  reject: { verb: "Stop the run", confirm: "Stop the run", command: "reject" },
};

const ABOUT_ERASING: Partial<typeof DECISIONS> = {
  approve: { verb: "Erase for good", confirm: "Erase for good" },
  reject: { verb: "Keep it", command: "reject" },
};

export function ApprovalCard(props: CardProps): ReactNode {
  const { approval, hasKeys } = props;
  const { decisions, schema, offer } = approval;
  const wording = {
    ...DECISIONS,
    ...(approval.kind === "budget" && AT_A_LIMIT),
    ...(approval.kind === "erase" && ABOUT_ERASING),
  };
  const unedited: Editing = { value: approval.arguments };
  const { card, titleId, draft, setDraft, mode, isQuestion, mutate, error, isWaiting, cancel, formProps } =
    useCardForm<Editing>(props, (edited) => valueOf(edited ?? unedited));
  const editing = draft?.editing ?? unedited;

  function focusField(): void {
    const field =
      [...(card.current?.querySelectorAll<HTMLElement>("textarea") ?? [])].at(-1) ??
      card.current?.querySelector<HTMLElement>("input[type=search]") ??
      card.current?.querySelector<HTMLElement>("input, select");
    field?.focus({ preventScroll: true });
    field?.scrollIntoView({ block: "nearest" });
  }

  function start(decision: DecisionKind): void {
    if (isWaiting) return;
    if (wording[decision].confirm) {
      flushSync(() => setDraft({ mode: decision }));
      focusField();
    } else mutate({ decision });
  }

  useDecisionKeys(card, hasKeys && !mode ? decisions : [], start);
  useCommand("answer", hasKeys && isQuestion && focusField);

  const choosing = { approval, isWaiting, decide: mutate };
  const form = mode && wording[mode];
  return (
    <BareForm className="approval" {...formProps}>
      <CardHead approval={approval} titleId={titleId} />
      <div className="approval-body stack">
        {mode === "edit" && Boolean(approval.revision) && approval.diff && <Diff diff={approval.diff} />}
        {mode === "edit" ? (
          <SchemaForm
            title="Details"
            schema={schema}
            editing={editing}
            onChange={(next) => setDraft({ mode, editing: next })}
          />
        ) : (
          <Request approval={approval} />
        )}
        {offer && <OfferWarning approval={approval} />}
        <RemedyLink remedy={approval.remedy} />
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
          ) : offer ? (
            <OfferChoices {...choosing} shortcut={hasKeys ? shortcut("approve") : undefined} />
          ) : (
            decisions.map((decision, at) => {
              const { verb, command } = wording[decision];
              return (
                <Button
                  key={decision}
                  look={at === 0 ? "primary" : decision === "respond" ? "quiet" : "plain"}
                  icon={decision === "approve" ? Check : undefined}
                  shortcut={hasKeys && command ? shortcut(command) : undefined}
                  isPending={isWaiting}
                  onPress={() => start(decision)}
                >
                  {verb}
                </Button>
              );
            })
          )}
          {form && !isQuestion && <Button onPress={cancel}>Cancel</Button>}
        </div>
      </div>
      {!form && <SwitchChoices {...choosing} />}
    </BareForm>
  );
}
