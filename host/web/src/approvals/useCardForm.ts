/** This hook holds the draft of an approval or proposal card, and sends its decision. */

import { useMutation } from "@tanstack/react-query";
import { useId, useRef, type ComponentProps, type KeyboardEvent, type RefObject } from "react";
import type { ApprovalView, DecisionKind, Verdict } from "../api/schema";
import { useStored } from "../stored";
import { handleEnter } from "./cardKeys";
import { draftKey } from "./decide";
import { useSettled } from "./useSettled";

/** A draft holds a decision that is being written, and survives a reload. */
export interface CardDraft<Editing> {
  mode: DecisionKind;
  message?: string;
  editing?: Editing;
}

export interface CardProps {
  approval: ApprovalView;
  /** This is the card's position among the thread's cards. */
  index: number;
  hasKeys: boolean;
  onFocus: () => void;
  decide: (verdict: Verdict) => Promise<void>;
}

interface CardForm<Editing> {
  card: RefObject<HTMLFormElement | null>;
  titleId: string;
  draft: CardDraft<Editing> | undefined;
  setDraft: (draft: CardDraft<Editing> | undefined) => void;
  /** The decision whose form is open. A question's always is. */
  mode: DecisionKind | undefined;
  isQuestion: boolean;
  mutate: (verdict: Verdict) => void;
  error: Error | null;
  isWaiting: boolean;
  cancel: () => void;
  formProps: ComponentProps<"form"> & { onSubmit: () => void };
}

/** `argumentsOf` turns what was edited into the call's arguments. */
export function useCardForm<Editing>(
  { approval, index, onFocus, decide }: CardProps,
  argumentsOf: (editing: Editing | undefined) => unknown,
): CardForm<Editing> {
  const card = useRef<HTMLFormElement>(null);
  const titleId = useId();
  const [draft, setDraft] = useStored<CardDraft<Editing>>(draftKey(approval));
  const isQuestion = approval.decisions.length === 1 && approval.decisions[0] === "respond";
  const mode = isQuestion ? "respond" : draft?.mode;
  const { mutate, error, isPending, isSuccess, reset } = useMutation({
    mutationFn: (verdict: Verdict) =>
      decide(verdict.decision === "edit" ? { ...verdict, arguments: argumentsOf(draft?.editing) } : verdict),
  });
  const isWaiting = !useSettled(`${index} ${approval.revision ?? 0} ${mode ?? ""}`) || isPending || isSuccess;

  function cancel(): void {
    setDraft(undefined);
    reset();
    card.current?.focus({ preventScroll: true });
  }

  function onKeyDown(event: KeyboardEvent<HTMLFormElement>): void {
    handleEnter(event);
    // Escape cancels only while nothing has been typed.
    if (event.key === "Escape" && draft && !draft.editing && !draft.message) {
      event.preventDefault();
      cancel();
    }
  }

  const formProps = {
    ref: card,
    "aria-labelledby": titleId,
    tabIndex: -1,
    "data-writing": (draft && !isQuestion) || undefined,
    onFocus,
    onKeyDown,
    onSubmit: () => mode && !isWaiting && mutate({ decision: mode, message: draft?.message }),
  };
  return { card, titleId, draft, setDraft, mode, isQuestion, mutate, error, isWaiting, cancel, formProps };
}
