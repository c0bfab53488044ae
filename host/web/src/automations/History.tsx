import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Occurrence } from "../api/schema";
import { LongList } from "../controls/LongList";
import { Trouble } from "../controls/Trouble";
import { fullTime } from "../format";
import { href } from "../frame/place";
import { causeOf } from "./causes";
import { Outcome } from "./Outcome";
import { useOccurrences } from "./queries";

function Row({ occurrence }: { occurrence: Occurrence }): ReactNode {
  const { at, thread, erased } = occurrence;
  const time = <time dateTime={at}>{fullTime(at)}</time>;
  const link = thread && !erased && href({ box: "all", thread });
  return (
    <li className="linked-row">
      <div className="grow">
        {link ? <Link href={link}>{time}</Link> : time}
        <small>{thread ? `Started ${causeOf(occurrence)}` : "The run before it had not ended"}</small>
      </div>
      <Outcome of={occurrence} />
      <ChevronRight visibility={link ? undefined : "hidden"} />
    </li>
  );
}

export function History({ id }: { id: string }): ReactNode {
  const { data, error } = useOccurrences(id);
  return (
    <section className="group" aria-label="History">
      <h3>History</h3>
      {!data && <Trouble error={error} />}
      {data?.length === 0 && <p className="faint">It has not run yet.</p>}
      {data && data.length > 0 && (
        <LongList items={data} first={20} noun="time">
          {(it, at) => <Row key={it.thread ?? at} occurrence={it} />}
        </LongList>
      )}
    </section>
  );
}
