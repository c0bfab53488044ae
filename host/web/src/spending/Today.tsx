import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Budget, Spent } from "../api/schema";
import { Meter } from "../controls/Meter";
import { compact, dollars, duration } from "../format";
import { costOf, tokensOf } from "./words";

export function Today({ spent, budget }: { spent: Spent; budget: Budget }): ReactNode {
  const figures = [
    { name: "Steps", part: spent.steps, text: compact(spent.steps), limit: budget.steps, write: compact },
    { name: "Tokens", part: tokensOf(spent), text: compact(tokensOf(spent)), limit: budget.tokens, write: compact },
    { name: "Cost", part: spent.dollars, text: costOf(spent), limit: budget.dollars, write: dollars },
    {
      name: "Work",
      part: spent.ms / 60_000,
      text: spent.ms > 0 ? duration(spent.ms) : "0 s",
      limit: budget.minutes,
      write: (minutes: number) => `${minutes.toLocaleString()} min`,
    },
  ];
  return (
    <section className="group" aria-label="Today">
      <h3>Today</h3>
      <dl className="figures">
        {figures.map(({ name, part, text, limit, write }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <strong>{text}</strong> <small>{limit == null ? "No limit" : `of ${write(limit)}`}</small>
              {limit != null && <Meter part={part} whole={limit} isLimit />}
            </dd>
          </div>
        ))}
      </dl>
      {spent.unpriced && (
        <p className="faint small">
          A model with no price was used, and its cost is not counted.{" "}
          <Link href="/settings/prices">Give it a price</Link>.
        </p>
      )}
    </section>
  );
}
