import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Budget } from "../api/schema";
import { Caution } from "../controls/Caution";
import { Line } from "../controls/Line";
import { SaveButtons } from "../controls/SaveButtons";
import { toast } from "../controls/toast";
import { Trouble } from "../controls/Trouble";
import { changeSettings, useSettings } from "../settings/useSettings";
import { useStored } from "../stored";
import { reveal } from "../text/reveal";
import { Today } from "./Today";
import "./spending.css";

const LIMITS = [
  { key: "steps", label: "Steps", step: 1 },
  { key: "tokens", label: "Tokens", step: 1 },
  { key: "dollars", label: "Dollars", step: "any" },
  { key: "minutes", label: "Minutes", step: "any" },
] as const;

const SPANS = [
  { span: "run_budget", title: "Each run" },
  { span: "day_budget", title: "Each day, over all threads" },
] as const;

type Span = (typeof SPANS)[number]["span"];

/** Only the limits that were typed in. */
type Draft = Partial<Record<Span, Partial<Record<keyof Budget, string>>>>;

export function Budgets(): ReactNode {
  const { data, error } = useSettings();
  const [draft, setDraft] = useStored<Draft>("draft/budgets");
  const textOf = (span: Span, key: keyof Budget): string => draft?.[span]?.[key] ?? String(data?.[span][key] ?? "");
  const budgetOf = (span: Span): Budget =>
    Object.fromEntries(LIMITS.map(({ key }) => [key, textOf(span, key) === "" ? null : Number(textOf(span, key))]));
  const save = useMutation({
    mutationFn: () => changeSettings({ run_budget: budgetOf("run_budget"), day_budget: budgetOf("day_budget") }),
    onSuccess: () => {
      setDraft(undefined);
      toast({ message: "The budgets are saved." });
    },
  });
  if (!data) return <Trouble error={error} />;
  return (
    <>
      <p>A run that reaches a limit waits in Action, where you let it go on or stop it.</p>
      {data.warnings.map((warning) => (
        <Caution key={warning}>{reveal(warning)}</Caution>
      ))}
      <Today spent={data.today} budget={data.day_budget} />
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate();
        }}
      >
        {SPANS.map(({ span, title }) => (
          <fieldset key={span} className="amounts">
            <legend>{title}</legend>
            {LIMITS.map(({ key, label, step }) => (
              <Line
                key={key}
                {...{ label, step }}
                type="number"
                min={step === 1 ? 1 : 0}
                placeholder="No limit"
                value={textOf(span, key)}
                onChange={(text) => setDraft({ ...draft, [span]: { ...draft?.[span], [key]: text } })}
              />
            ))}
          </fieldset>
        ))}
        <p className="faint small">A step is one answer of a model. Minutes count work, and not waiting.</p>
        <SaveButtons work={save} isChanged={draft !== undefined} discard={() => setDraft(undefined)} />
      </form>
    </>
  );
}
