/** This card shows an MCP server's request for input: a form, or a page that it wants the user to visit. */

import { useMutation } from "@tanstack/react-query";
import { useId, useRef, type ReactNode } from "react";
import { Button } from "../controls/Button";
import { BareForm } from "../controls/Form";
import { OutLink } from "../controls/OutLink";
import { Trouble } from "../controls/Trouble";
import { useCommand } from "../frame/commands";
import { useStored } from "../stored";
import { Words } from "../text/Words";
import type { CardProps } from "./useCardForm";
import { CardHead } from "./CardHead";
import { handleEnter } from "./cardKeys";
import { draftKey } from "./decide";
import { QuestionField } from "./QuestionField";
import { answerOf, firstEntered, questionsOf, type Entered, type Question } from "./questions";
import { useSettled } from "./useSettled";

export function InquiryCard({ approval, index, hasKeys, onFocus, decide }: CardProps): ReactNode {
  const { message, schema, url } = approval.inquiry ?? {};
  const [card, titleId] = [useRef<HTMLFormElement>(null), useId()];
  // The answers are keyed by position, because the MCP server chose the questions' names.
  const [draft, setDraft] = useStored<Record<number, Entered>>(draftKey(approval));
  const { mutate, error, isPending, isSuccess } = useMutation({ mutationFn: decide });
  const isWaiting = !useSettled(String(index)) || isPending || isSuccess;
  const questions = questionsOf(schema);
  const entered = (question: Question, at: number): Entered => draft?.[at] ?? firstEntered(question);
  useCommand("answer", hasKeys && (() => card.current?.querySelector<HTMLElement>("input, select, a")?.focus()));

  function send(): void {
    const answers = questions.map((it, at) => [it.name, answerOf(it, entered(it, at))]);
    mutate({ decision: "respond", message: url ? "done" : JSON.stringify(Object.fromEntries(answers)) });
  }

  return (
    <BareForm
      ref={card}
      className="approval inquiry"
      aria-labelledby={titleId}
      tabIndex={-1}
      data-writing={draft ? true : undefined}
      onFocus={onFocus}
      onKeyDown={handleEnter}
      onSubmit={() => !isWaiting && send()}
    >
      <CardHead approval={approval} titleId={titleId} />
      <div className="approval-body stack">
        <Words by="The server says">{message}</Words>
        {url && <OutLink url={url}>Open the page</OutLink>}
        {questions.length > 0 && (
          <fieldset>
            <legend className="part-title">The server's form</legend>
            <div className="stack">
              {questions.map((it, at) => (
                <QuestionField
                  key={it.name}
                  question={it}
                  entered={entered(it, at)}
                  onChange={(next) => setDraft({ ...draft, [at]: next })}
                />
              ))}
            </div>
          </fieldset>
        )}
      </div>
      <div className="approval-foot stack">
        <Trouble error={error} />
        <div className="buttons">
          <Button type="submit" look="primary" isPending={isWaiting}>
            {url ? "Done" : questions.length > 0 ? "Send answer" : "Accept"}
          </Button>
          <Button isPending={isWaiting} onPress={() => mutate({ decision: "reject" })}>
            Decline
          </Button>
        </div>
      </div>
    </BareForm>
  );
}
