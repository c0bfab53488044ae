import type { ReactNode } from "react";
import type { Use } from "../api/schema";
import { reveal } from "../text/reveal";
import { GrantButton } from "./GrantButton";
import { NeedIcon, NeedText } from "./Need";

/** Shows one thing that was used or denied. `lead` comes before its verb. */
export function UseRow({ use, lead, children }: { use: Use; lead: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <li>
      <NeedIcon need={use.need} />
      <div className="grow">
        {lead} <NeedText need={use.need} text={use.text} />
        {use.remedy?.type === "none" && <small>{reveal(use.remedy.why)}</small>}
        {children}
      </div>
      <GrantButton use={use} />
    </li>
  );
}
