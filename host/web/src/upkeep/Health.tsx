import { useQuery } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, LoaderCircle, RotateCw, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { api, body } from "../api/client";
import type { Check, Finding } from "../api/schema";
import { Button } from "../controls/Button";
import { RemedyLink } from "../controls/RemedyLink";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { reveal } from "../text/reveal";
import "./upkeep.css";

const FINDINGS: Record<Finding, { name: string; icon: LucideIcon; rank: number }> = {
  problem: { name: "Problem", icon: CircleAlert, rank: 0 },
  warning: { name: "Warning", icon: TriangleAlert, rank: 1 },
  ok: { name: "Fine", icon: CircleCheck, rank: 2 },
};

function verdict(checks: Check[]): string {
  const counts = (["problem", "warning"] as const).flatMap((finding) => {
    const { length } = checks.filter((it) => it.finding === finding);
    return length > 0 ? [counted(length, finding)] : [];
  });
  return counts.length > 0 ? counts.join(", ") : "All is well";
}

function Row({ check: { subject, finding, text, hint, remedy } }: { check: Check }): ReactNode {
  const { name, icon: Icon } = FINDINGS[finding];
  return (
    <li data-finding={finding}>
      <Icon role="img" aria-label={name} />
      <div className="grow">
        <strong>{reveal(subject)}</strong>
        <p>{reveal(text)}</p>
        {hint && (
          <small>
            {reveal(hint)} <RemedyLink remedy={remedy} />
          </small>
        )}
      </div>
    </li>
  );
}

export function Health(): ReactNode {
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["health"],
    queryFn: async () => (await body(api.GET("/api/doctor"))).checks,
    gcTime: 0,
  });
  // After a failure, the last findings may no longer hold.
  const checks = error ? undefined : data?.toSorted((a, b) => FINDINGS[a.finding].rank - FINDINGS[b.finding].rank);
  return (
    <>
      <p>The server checks what it depends on. No model is asked, so this costs nothing.</p>
      <div className="stack">
        <div className="buttons">
          <p className="grow verdict" role="status">
            {isFetching ? (
              <>
                <LoaderCircle className="spin" /> Checking. This may take 20 s.
              </>
            ) : (
              checks && <strong>{verdict(checks)}</strong>
            )}
          </p>
          <Button icon={RotateCw} isPending={isFetching} onPress={() => void refetch()}>
            Check again
          </Button>
        </div>
        <Trouble error={error} />
        {checks && (
          <ul className="entries checks" aria-label="Checks">
            {checks.map((check, at) => (
              <Row key={at} check={check} />
            ))}
          </ul>
        )}
      </div>
    </>
  );
}
