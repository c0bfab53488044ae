import type { ReactNode } from "react";
import { useServers } from "../api/queries";
import { Caution } from "../controls/Caution";

/** Warns that the system has no secret store. Put it before every field that takes a secret. */
export function PlainTextWarning({ what }: { what: string }): ReactNode {
  return (
    useServers().data?.no_store && (
      <Caution>
        This system has no secret store, so {what} will be kept in plain text, in private files of the data folder.
      </Caution>
    )
  );
}
