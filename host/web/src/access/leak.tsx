/** A plugin that has both a host and some of the user's files can send those out. */

import type { ReactNode } from "react";
import type { Holder, Need } from "../api/schema";
import { Caution } from "../controls/Caution";
import { pluginOf } from "../plugins/names";

export const FILES: Need["type"][] = ["folder", "memories", "attachments"];

function otherHalf({ type }: Need): Need["type"][] {
  if (type === "host" || type === "address") return FILES;
  return FILES.includes(type) ? ["host"] : [];
}

/** Says whether `need` would give the plugin both files and a host. Its skills' access and thread grants count too. */
export function couldLeakFiles(holders: Holder[], plugin: string | null | undefined, need: Need): boolean {
  return holders.some(
    ({ id, holds }) => id && pluginOf(id) === plugin && holds.some((it) => otherHalf(need).includes(it.need.type)),
  );
}

export function LeakWarning(): ReactNode {
  return (
    <Caution>With a host as well as a folder, memories or attachments, this plugin can send your files out.</Caution>
  );
}
