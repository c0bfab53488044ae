/** The summary says when an automation runs, what it does, and how it differs from the defaults. */

import type { ReactNode } from "react";
import { Link } from "wouter";
import type { AutomationView, Ceiling } from "../api/schema";
import { Properties } from "../controls/Properties";
import { counted, dollars } from "../format";
import { skillPath } from "../settings/paths";
import { Code } from "../text/Code";
import { Plain } from "../text/Markdown";
import { reveal } from "../text/reveal";
import { Name } from "../text/Words";
import { taskOf } from "./draft";
import { zonedTime } from "./times";

function budgetWords({ budget }: AutomationView): string {
  const { steps, tokens, dollars: cost, minutes } = budget ?? {};
  const limits = [
    steps && counted(steps, "step"),
    tokens && counted(tokens, "token"),
    typeof cost === "number" && dollars(cost),
    typeof minutes === "number" && counted(minutes, "minute"),
  ];
  return limits.filter(Boolean).join(", ");
}

function reachWords({ folders = {}, tools, skills, memories }: Ceiling): string {
  const verbs = { read: "Reads", write: "Changes" };
  const some = (names: string[] | null | undefined, what: string): string =>
    `${what}: ${names ? names.join(", ") || "none" : "all"}.`;
  const places = Object.entries(folders).map(([name, access]) => `${verbs[access]} /local/${name}.`);
  return [
    ...(places.length > 0 ? places : ["No folder."]),
    memories ? `${verbs[memories]} memories.` : "No memories.",
    some(tools, "Tools of plugins and servers"),
    some(skills, "Skills"),
  ].join(" ");
}

function timing(it: AutomationView): Record<string, ReactNode> {
  if (it.kind === "webhook") {
    return {
      When: `Its webhook is called, up to ${counted(it.per_minute ?? 0, "time")} a minute`,
      Caller: it.skill ? undefined : it.fixed_prompt ? "Can't replace the prompt" : "May replace the prompt",
    };
  }
  return {
    When: reveal(it.words ?? ""),
    Cron: <Name>{it.cron ?? ""}</Name>,
    "Time zone": it.timezone,
    Next: it.next_at && zonedTime(it.next_at, it.timezone),
    Overlap: it.overlap && "Starts even while the last run goes on",
  };
}

export function Summary({ automation: it }: { automation: AutomationView }): ReactNode {
  const isOnlyTask = Object.keys(it.input ?? {}).length === 1;
  const text = it.prompt ?? (isOnlyTask ? taskOf(it.input) : undefined);
  const title = text === undefined ? "Input" : "Prompt";
  return (
    <>
      <Properties
        className="facts"
        of={{
          ...timing(it),
          Skill: it.skill && <Link href={skillPath(it.skill)}>{reveal(it.skill)}</Link>,
          Model: it.model && reveal(it.model),
          Budget: budgetWords(it),
          Access: it.reach && reveal(reachWords(it.reach)),
          Quiet: it.quiet && "Stays out of Unread when it has nothing to report",
        }}
      />
      <section className="group" aria-label={title}>
        <h3>{title}</h3>
        {text === undefined ? (
          <Code text={JSON.stringify(it.input ?? {}, null, 2)} language="json" />
        ) : (
          <div className="automation-prompt">
            <Plain text={text} />
          </div>
        )}
      </section>
    </>
  );
}
