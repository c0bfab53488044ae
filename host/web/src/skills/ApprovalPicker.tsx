import { useState, type ReactNode } from "react";
import type { DecisionKind, ToolChoice } from "../api/schema";
import { Fold } from "../controls/Fold";
import { Portioned } from "../controls/Portioned";
import { Tick } from "../controls/Tick";
import { label } from "../format";
import { Name } from "../text/Words";
import { covers, DECISIONS, decisionsOf, withRule, type Rules } from "./rules";

interface Props {
  choices: ToolChoice[];
  tools: string[];
  rules: Rules;
  onChange: (rules: Rules) => void;
}

function Rule({ name, rules, onChange }: Pick<Props, "rules" | "onChange"> & { name: string }): ReactNode {
  const allowed = decisionsOf(new Map(Object.entries(rules)).get(name));
  const wider = Object.keys(rules).find((key) => key !== name && rules[key] && covers(key, name));
  function toggle(decision: DecisionKind, isOn: boolean): void {
    const decisions = DECISIONS.filter((it) => (it === decision ? isOn : allowed?.includes(it)));
    onChange(withRule(rules, name, decisions));
  }
  return (
    <div role="group" aria-label={`Approval of ${name}`}>
      <Tick
        isOn={allowed !== undefined}
        onChange={(asks) => onChange(withRule(rules, name, asks ? DECISIONS : undefined))}
      >
        Ask before <Name>{name}</Name>
        {wider && <small>It asks anyway, by the rule for {wider}.</small>}
      </Tick>
      {allowed && (
        <div className="decisions">
          {DECISIONS.map((decision) => (
            <Tick
              key={decision}
              isOn={allowed.includes(decision)}
              isDisabled={decision === "reject"}
              onChange={(isOn) => toggle(decision, isOn)}
            >
              {label(decision)}
            </Tick>
          ))}
        </div>
      )}
    </div>
  );
}

export function ApprovalPicker({ choices, tools, rules, onChange }: Props): ReactNode {
  const [had] = useState(Object.keys(rules));
  const always = choices.filter((it) => it.always).map(({ name }) => name);
  const covered = choices.map(({ name }) => name).filter((name) => tools.some((key) => covers(key, name)));
  const isChoice = (name: string): boolean => choices.some((it) => it.name === name);
  // A row keeps its place while it is ticked and unticked.
  const fromFile = had.filter((name) => Object.hasOwn(rules, name) || !isChoice(name) || always.includes(name));
  const first = [...new Set([...tools, ...covered, ...fromFile])];
  const rest = always.filter((name) => !first.includes(name));
  const asking = rest.filter((name) => rules[name]).length;
  const rows = (names: string[]): ReactNode => names.map((name) => <Rule key={name} {...{ name, rules, onChange }} />);
  const toShow = first.findLastIndex((name) => Object.hasOwn(rules, name)) + 1;
  return (
    <section className="group tool-picker" aria-label="Approvals">
      <h3>Approvals</h3>
      <p className="faint small">
        A ticked call waits in Action, with the decisions that you choose. You can always reject it.
      </p>
      <div>
        <Portioned total={first.length} first={Math.max(20, toShow)} noun="tool">
          {(shown) => rows(first.slice(0, shown))}
        </Portioned>
        <Fold
          id="rules of every skill's tools"
          className="aside"
          summary={<>File tools and scripts {asking > 0 && <span className="state done">{asking} chosen</span>}</>}
        >
          {rows(rest)}
        </Fold>
      </div>
    </section>
  );
}
