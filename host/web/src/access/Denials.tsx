import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, body, byId, hasCode } from "../api/client";
import type { Need, ThreadView } from "../api/schema";
import { LongList } from "../controls/LongList";
import { Trouble } from "../controls/Trouble";
import { keyOf, Who } from "./Need";
import { UseRow } from "./UseRow";

/** Lists what was denied in a thread, except for a host that one of its cards is asking for. */
export function Denials({ thread: { id, approvals } }: { thread: ThreadView }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["denials", id],
    queryFn: () => body(api.GET("/api/threads/{id}/denials", byId(id))),
  });
  const isAsked = (need: Need): boolean =>
    approvals.some(
      ({ offer }) =>
        offer?.type === "host" && offer.host === (need.type === "address" ? need.address : "host" in need && need.host),
    );
  const denials = data?.denials.filter(({ need }) => !isAsked(need)) ?? [];
  if (denials.length === 0) return !hasCode(error, "away") && <Trouble error={error} />;
  return (
    <section aria-label="Denied">
      <div className="part-title">Denied</div>
      <LongList items={denials} first={8} noun="denial">
        {(use) => (
          <UseRow
            key={keyOf(use.holder, use.need)}
            use={use}
            lead={
              <>
                <Who id={use.holder} /> wanted to
              </>
            }
          />
        )}
      </LongList>
    </section>
  );
}
