import { CalendarClock, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Recorded } from "../api/schema";
import { reveal } from "../text/reveal";
import { causeOf } from "./causes";
import { automationPath } from "./paths";

/** Shows the first line of a thread that an automation started. A fork of such a thread has no occurrence. */
export function StartedBy({ entry }: { entry: Recorded & { type: "triggered" } }): ReactNode {
  const { automation, name, occurrence } = entry;
  const link = <Link href={automationPath(automation)}>{reveal(name)}</Link>;
  return (
    <p className="notice">
      {occurrence?.cause === "webhook" ? <Webhook /> : <CalendarClock />}
      {occurrence ? (
        <span className="grow">
          Started by {link}, {causeOf(occurrence)}.
        </span>
      ) : (
        <span className="grow">Forked from a run of {link}, whose limits it keeps.</span>
      )}
    </p>
  );
}
