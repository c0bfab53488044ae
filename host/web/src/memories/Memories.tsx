import { useMutation, useQuery } from "@tanstack/react-query";
import { FileText, Pencil, Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, body } from "../api/client";
import { ON_DISK, refresh } from "../api/queries";
import { Ask } from "../controls/Ask";
import { Button, IconButton } from "../controls/Button";
import { matches } from "../controls/Chooser";
import { openDialog } from "../controls/Dialog";
import { Filter } from "../controls/Filter";
import { LongList } from "../controls/LongList";
import { Switch } from "../controls/Switch";
import { Time } from "../controls/Time";
import { Trouble } from "../controls/Trouble";
import { size } from "../format";
import { Setting } from "../settings/Setting";
import { changeSettings, useSettings } from "../settings/useSettings";
import { reveal } from "../text/reveal";
import { NEW, useMemoryDrafts } from "./drafts";
import { MemoryEditor } from "./MemoryEditor";

const FEW = 8;

interface Listed {
  name: string;
  heading?: string | null;
  /** `size` and `modified` are absent if the file is gone and only its draft is left. */
  size?: number;
  modified?: string;
}

function OnOrOff(): ReactNode {
  const { data, error } = useSettings();
  const flip = useMutation({ mutationFn: (memories: boolean) => changeSettings({ memories }) });
  const isOn = flip.isPending ? flip.variables : data?.memories;
  const about = isOn
    ? "It reads and writes these notes in every thread, so its model's provider sees them."
    : "It can't see these notes, and each thread starts afresh. They are kept, and you can still edit them.";
  return (
    <>
      <ul className="entries">
        <Setting title="Let the agent remember" about={about}>
          {isOn !== undefined && <Switch label="Let the agent remember" isOn={isOn} onChange={flip.mutate} />}
        </Setting>
      </ul>
      <Trouble error={error ?? flip.error} />
    </>
  );
}

function Row({ memory: { name, heading, size: bytes, modified } }: { memory: Listed }): ReactNode {
  const [drafts, keep] = useMemoryDrafts();
  async function erase(): Promise<void> {
    if (modified) await api.DELETE("/api/memories/file", { params: { query: { name } } });
    keep(name, undefined);
    await refresh(["memories"]);
  }
  const askToDelete = (): void =>
    openDialog(
      <Ask title={`Delete ${reveal(name)}?`} verb="Delete" isDangerous act={erase}>
        <p>This can't be undone. Threads that have read it keep what they read.</p>
      </Ask>,
    );
  return (
    <li>
      <FileText />
      <div className="grow">
        <strong>{reveal(name)}</strong> {drafts[name] && <span className="state waiting">Unsaved changes</span>}
        {heading && (
          <small className="clip" dir="auto">
            {reveal(heading)}
          </small>
        )}
        <small>
          {modified ? (
            <>
              {size(bytes ?? 0)} · <Time at={modified} />
            </>
          ) : (
            "Its file is gone."
          )}
        </small>
      </div>
      <IconButton
        icon={Pencil}
        label={`Edit ${reveal(name)}`}
        onPress={() => openDialog(<MemoryEditor name={name} />)}
      />
      <IconButton icon={Trash2} label={`Delete ${reveal(name)}`} onPress={askToDelete} />
    </li>
  );
}

export function Memories(): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["memories"],
    queryFn: async () => (await body(api.GET("/api/memories"))).memories,
    ...ON_DISK,
  });
  const [drafts] = useMemoryDrafts();
  const [filter, setFilter] = useState("");
  const orphans = Object.keys(drafts).filter((name) => name !== NEW && !data?.some((it) => it.name === name));
  const all: Listed[] = [...orphans.map((name) => ({ name })), ...(data ?? [])];
  const found = all.filter(({ name, heading }) => matches(`${name} ${heading ?? ""}`, filter));
  return (
    <>
      <p>
        Memories are notes that last from one thread to the next: who is who, and how you like things done. They are
        plain Markdown files, which the agent finds in <code>/memories</code>.
      </p>
      <OnOrOff />
      <div className="buttons">
        <Button look="primary" icon={Plus} onPress={() => openDialog(<MemoryEditor />)}>
          {drafts[NEW] ? "Finish the new memory" : "New memory"}
        </Button>
        {(all.length > FEW || filter) && (
          <Filter label="Filter by name or heading" value={filter} onChange={setFilter} />
        )}
      </div>
      <Trouble error={error} />
      {data && (
        <LongList
          items={found}
          first={50}
          noun="file"
          aria-label="Memories"
          empty={all.length > 0 ? "Nothing matches." : "There are none yet."}
        >
          {(it) => <Row key={it.name} memory={it} />}
        </LongList>
      )}
    </>
  );
}
