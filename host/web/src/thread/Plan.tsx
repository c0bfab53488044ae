import { Circle, CircleCheck, CircleDot, ListChecks, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { ThreadView, Todo } from "../api/schema";
import { Fold } from "../controls/Fold";
import { Meter } from "../controls/Meter";
import { reveal } from "../text/reveal";

const MARKS: Record<Todo["status"], [string, LucideIcon]> = {
  pending: ["To do", Circle],
  in_progress: ["Under way", CircleDot],
  completed: ["Done", CircleCheck],
};

export function Checklist({ todos }: { todos: Todo[] }): ReactNode {
  return (
    <ol className="checklist" tabIndex={0}>
      {todos.map(({ content, status }, at) => {
        const [name, Icon] = MARKS[status];
        return (
          <li key={at} data-status={status}>
            <Icon />
            <span className="unseen">{name}: </span>
            <bdi>{reveal(content)}</bdi>
          </li>
        );
      })}
    </ol>
  );
}

/** Shows the plan above the transcript. On a large screen, it is open while the run goes on. */
export function Plan({ thread: { id, todos, status } }: { thread: ThreadView }): ReactNode {
  if (todos.length === 0) return null;
  const done = todos.filter((it) => it.status === "completed").length;
  const current = todos.find((it) => it.status === "in_progress");
  const isLargeScreen = matchMedia("(width >= 760px) and (height >= 700px)").matches;
  const summary = (
    <>
      <ListChecks className="faint" />
      <strong>Plan</strong> <Meter part={done} whole={todos.length} />
      <span className="faint tally">
        {done} of {todos.length} done
      </span>{" "}
      <bdi className="clip grow current">{current && reveal(current.content)}</bdi>
    </>
  );
  return (
    <section className="plan" aria-label="Plan">
      <Fold
        id={`plan ${id}`}
        className="column"
        summary={summary}
        isOpenUnasked={isLargeScreen && status === "running"}
      >
        <Checklist todos={todos} />
      </Fold>
    </section>
  );
}
