import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, body } from "../api/client";
import { Ask } from "../controls/Ask";
import { openDialog } from "../controls/Dialog";
import { BareForm } from "../controls/Form";
import { Line } from "../controls/Line";
import { SaveButtons } from "../controls/SaveButtons";
import { toast } from "../controls/toast";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { changeSettings, useSettings } from "../settings/useSettings";

const MOST_DAYS = 36_500;

/** Deleting starts as soon as a retention is saved, so the server is first asked how much would go. */
async function askToKeep(days: number, act: () => Promise<void>): Promise<void> {
  const count = (await body(api.GET("/api/storage", { params: { query: { days } } }))).would_delete ?? 0;
  openDialog(
    <Ask
      title={`Delete threads after ${counted(days, "day")}?`}
      verb={count > 0 ? `Delete ${counted(count, "thread")}` : "Save"}
      isDangerous={count > 0}
      startsOnCancel
      act={act}
    >
      <strong>{count > 0 ? `This deletes ${counted(count, "thread")} at once.` : "No thread would go now."}</strong>
      <p>
        From now on, a thread that is finished, read and not pinned is erased for good once it has not moved for that
        long. Its changes to your files stay, and can no longer be undone. One that holds the only copy of a file that
        it deleted asks you in Action first.
      </p>
    </Ask>,
  );
}

export function Retention(): ReactNode {
  const { data, error } = useSettings();
  const [typed, setTyped] = useState<string>();
  async function keep(days: number | null): Promise<void> {
    await changeSettings({ retention_days: days });
    setTyped(undefined);
    toast({ message: `Threads are kept for ${days === null ? "ever" : counted(days, "day")}.` });
  }
  const save = useMutation({
    mutationFn: (days: number | null) => (days === null ? keep(null) : askToKeep(days, () => keep(days))),
  });
  if (!data) return <Trouble error={error} />;
  const saved = String(data.retention_days ?? "");
  const text = typed ?? saved;
  return (
    <section className="group" aria-label="Old threads">
      <h3>Old threads</h3>
      <p className="faint">
        Calzone can delete the threads that are finished, read and not pinned, with the copies that Undo needs. Leave
        this empty to keep them for ever.
      </p>
      <BareForm
        className="stack retention"
        onSubmit={() => text !== saved && save.mutate(text === "" ? null : Number(text))}
      >
        <Line
          label="Days to keep them"
          type="number"
          inputMode="numeric"
          min={1}
          max={MOST_DAYS}
          placeholder="For ever"
          value={text}
          onChange={setTyped}
        />
        <SaveButtons work={save} isChanged={text !== saved} discard={() => setTyped(undefined)} />
      </BareForm>
    </section>
  );
}
