import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import { hasCode } from "../api/client";
import { Button } from "../controls/Button";
import { openDialog } from "../controls/Dialog";
import { Trouble } from "../controls/Trouble";
import { Changes } from "./Changes";
import { tally, useChanges } from "./useChanges";
import "./changes.css";

/** Sums up the whole thread's changes in one line. Each run's files are already listed under its reply. */
export function ChangeSummary({ thread }: { thread: string }): ReactNode {
  const { data: files, error } = useChanges(thread);
  if (!files?.length) return !hasCode(error, "away") && <Trouble error={error} />;
  return (
    <div className="buttons change-summary">
      <Button icon={FileDiff} onPress={() => openDialog(<Changes thread={thread} />)}>
        Changes
      </Button>
      <span className="faint small">In your folders: {tally(files)}</span>
    </div>
  );
}
