/** This form edits the patterns that apply to every granted folder, and the expiry of approvals. */

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, body } from "../api/client";
import { queries } from "../api/queries";
import type { Rules as Saved } from "../api/schema";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { openDialog } from "../controls/Dialog";
import { BareForm } from "../controls/Form";
import { Lines } from "../controls/Lines";
import { Picker } from "../controls/Picker";
import { SaveButtons } from "../controls/SaveButtons";
import { Tick } from "../controls/Tick";
import { toast } from "../controls/toast";
import { Trouble } from "../controls/Trouble";
import { useStored } from "../stored";

const SECONDS = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };
const UNITS = Object.keys(SECONDS) as (keyof typeof SECONDS)[];
const LONGEST = 366 * SECONDS.days;

interface Draft {
  hidden: string;
  protected: string;
  expires: boolean;
  amount: string;
  unit: keyof typeof SECONDS;
}

function draftOf(rules: Saved): Draft {
  const seconds = rules.expiry_seconds ?? SECONDS.days;
  const unit = UNITS.find((it) => seconds % SECONDS[it] === 0) ?? "seconds";
  const [expires, amount] = [Boolean(rules.expiry_seconds), String(seconds / SECONDS[unit])];
  return { hidden: rules.hidden.join("\n"), protected: rules.protected.join("\n"), expires, amount, unit };
}

function rulesOf(draft: Draft): Saved {
  const lines = (text: string): string[] =>
    text
      .split("\n")
      .map((it) => it.trim())
      .filter(Boolean);
  const expiry_seconds = draft.expires ? Number(draft.amount) * SECONDS[draft.unit] : null;
  return { hidden: lines(draft.hidden), protected: lines(draft.protected), expiry_seconds };
}

export function Rules(): ReactNode {
  const { data, error } = useQuery({ queryKey: ["rules"], queryFn: () => body(api.GET("/api/rules")) });
  const [typed, setTyped] = useStored<Draft>("draft/rules");
  const save = useMutation({
    mutationFn: (draft: Draft) => body(api.PUT("/api/rules", { body: rulesOf(draft) })),
    onSuccess: (rules) => take(rules, "The rules are saved."),
  });

  function take(rules: Saved, message: string): void {
    queries.setQueryData(["rules"], rules);
    setTyped(undefined);
    toast({ message });
  }

  async function reset(): Promise<void> {
    take(await body(api.DELETE("/api/rules")), "The default rules hold again.");
    save.reset();
  }

  function askToReset(): void {
    openDialog(
      <Ask title="Reset the rules?" verb="Reset" isDangerous act={reset}>
        <p>Your own patterns are dropped, and new approvals no longer expire.</p>
      </Ask>,
    );
  }

  if (!data) return <Trouble error={error} />;
  const draft = typed ?? draftOf(data);
  const change = (part: Partial<Draft>): void => setTyped({ ...draft, ...part });
  return (
    <BareForm onSubmit={() => save.mutate(draft)}>
      <p>
        These hold in every granted folder, for the agent and every plugin. Write one pattern on each line, such as{" "}
        <code>*.pem</code> or <code>.git/hooks</code>.
      </p>
      <div className="patterns">
        <Lines
          isCode
          rows={3}
          label="Hidden"
          about="Can't be read, listed, found or changed."
          value={draft.hidden}
          onChange={(hidden) => change({ hidden })}
        />
        <Lines
          isCode
          rows={3}
          label="Protected"
          about="Can be read, but never changed."
          value={draft.protected}
          onChange={(text) => change({ protected: text })}
        />
      </div>
      <div className="buttons">
        <Tick isOn={draft.expires} onChange={(expires) => change({ expires })}>
          Approvals expire after
        </Tick>
        <div className="field amount">
          <input
            type="number"
            aria-label="Expiry"
            required
            min={1}
            max={LONGEST / SECONDS[draft.unit]}
            disabled={!draft.expires}
            value={draft.amount}
            onChange={({ target }) => change({ amount: target.value })}
          />
        </div>
        <Picker
          label="Unit"
          value={draft.unit}
          options={UNITS.map((id) => ({ id, label: id }))}
          isDisabled={!draft.expires}
          onChange={(unit) => change({ unit })}
        />
      </div>
      <p className="faint small">One that expires counts as a no. Those that wait now keep their own time.</p>
      <SaveButtons work={save} isChanged={typed !== undefined} discard={() => setTyped(undefined)}>
        <Button look="quiet" onPress={askToReset}>
          Reset to defaults
        </Button>
      </SaveButtons>
    </BareForm>
  );
}
