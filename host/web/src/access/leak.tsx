/** A plugin that has both a folder and a host can send the files out. */

import type { ReactNode } from "react";
import type { Holder, Need } from "../api/schema";
import { Caution } from "../controls/Caution";
import { pluginOf } from "../plugins/names";

const OTHER_HALF: Partial<Record<Need["type"], Need["type"]>> = { folder: "host", host: "folder", address: "folder" };

/** What its skills hold counts as the plugin's, and so does what it holds in one thread only. */
export function opensWayOut(holders: Holder[], plugin: string | null | undefined, need: Need): boolean {
  return holders.some(
    ({ id, holds }) => id && pluginOf(id) === plugin && holds.some((it) => it.need.type === OTHER_HALF[need.type]),
  );
}

export function LeakWarning(): ReactNode {
  return <Caution>With both a folder and a host, this plugin can send your files out.</Caution>;
}
