import { CloudOff, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import type { Error } from "../api/schema";
import { Button } from "../controls/Button";
import { RemedyLink } from "../controls/RemedyLink";
import { useClock } from "../controls/Time";
import { Trouble } from "../controls/Trouble";
import { fullTime, wholeSeconds } from "../format";
import { reveal } from "../text/reveal";
import { useThreadId } from "./context";
import { useRetry } from "./useRetry";

function Countdown({ until }: { until: string }): ReactNode {
  const seconds = useClock((now) => Math.ceil((Date.parse(until) - now) / 1000));
  return (
    <time dateTime={until} title={fullTime(until)}>
      {seconds < 1 ? "now" : `in ${wholeSeconds(seconds)}`}
    </time>
  );
}

/** Shows that a run sleeps until its provider may be back. */
export function Outage({ until, error: cause }: { until: string; error: Error }): ReactNode {
  const { mutate, error, isPending } = useRetry(useThreadId());
  return (
    <section className="card stack waits outage" aria-label="Outage">
      <h3>
        <CloudOff /> The provider is not answering
      </h3>
      <p className="plain-text">
        {reveal(cause.message)} <RemedyLink remedy={cause.remedy} />
      </p>
      <p className="faint">
        Nothing is lost. It tries again <Countdown until={until} />, with the model that is picked below.
      </p>
      <Trouble error={error} />
      <div className="buttons">
        <Button icon={RotateCw} isPending={isPending} onPress={() => mutate()}>
          Try now
        </Button>
      </div>
    </section>
  );
}
