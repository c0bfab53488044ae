import type { ReactNode } from "react";
import type { OnClash } from "../api/schema";
import { Segments } from "../controls/Segments";
import { Name } from "../text/Words";

export type Choices = Record<string, OnClash>;

const OPTIONS: { id: OnClash; label: string }[] = [
  { id: "keep-both", label: "Keep both" },
  { id: "replace", label: "Replace mine" },
  { id: "skip", label: "Skip" },
];

/** Chooses "Keep both" for each id, since that loses nothing. */
export function keepingBoth(ids: string[]): Choices {
  return Object.fromEntries(ids.map((id) => [id, "keep-both"]));
}

/** Asks what to do with each new skill or server whose id is taken. */
export function Clashes({ choices, onChange }: { choices: Choices; onChange: (choices: Choices) => void }): ReactNode {
  return (
    <section className="group" aria-label="You already have these">
      <h3>You already have these</h3>
      <ul className="entries">
        {Object.entries(choices).map(([id, choice]) => (
          <li key={id}>
            <span className="grow">
              <Name>{id}</Name>
            </span>
            <Segments
              label={id}
              value={choice}
              options={OPTIONS}
              onChange={(next) => onChange({ ...choices, [id]: next })}
            />
          </li>
        ))}
      </ul>
      <p className="faint small">
        With Keep both, the new one gets a number. What you replace is set aside, under Settings &gt; Storage.
      </p>
    </section>
  );
}
