/** If the agent writes a memory while the user edits it, both texts are shown, and the user decides which to keep. */

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { hasCode } from "../api/client";
import { refresh } from "../api/queries";
import type { Memory } from "../api/schema";
import { Button } from "../controls/Button";
import { Caution } from "../controls/Caution";
import { Dialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Line } from "../controls/Line";
import { Lines } from "../controls/Lines";
import { toast } from "../controls/toast";
import { Trouble } from "../controls/Trouble";
import { reveal } from "../text/reveal";
import { NEW, useMemoryDrafts } from "./drafts";
import { read, withExtension, write, writeCopy } from "./files";

function Fields({ draftKey, saved }: { draftKey: string; saved: Memory }): ReactNode {
  const [drafts, keep] = useMemoryDrafts();
  const closeOwn = useClose();
  const draft = drafts[draftKey] ?? saved;
  const mine = { ...draft, name: draftKey === NEW ? withExtension(draft.name) : draft.name };
  /** This holds the newer version that a save ran into, or `null` if the file was gone. */
  const [theirs, setTheirs] = useState<Memory | null>();

  function close(message?: string): void {
    keep(draftKey, undefined);
    closeOwn();
    if (message) toast({ message });
    void refresh(["memories"]);
  }

  async function saveOver(version: Memory["version"]): Promise<void> {
    try {
      await write({ ...mine, version });
      close(`${reveal(mine.name)} is saved.`);
    } catch (error) {
      if (!hasCode(error, "conflict")) throw error;
      setTheirs(await read(mine.name));
    }
  }

  const keepBoth = async (): Promise<void> => close(`Your text is saved as ${reveal(await writeCopy(mine))}.`);
  const work = useMutation({ mutationFn: (act: () => Promise<void>) => act() });
  const submit = theirs ? keepBoth : () => saveOver(theirs === null ? null : draft.version);
  return (
    <Form
      verb={theirs ? "Keep both" : "Save"}
      cancel={drafts[draftKey] ? "Discard mine" : "Cancel"}
      onCancel={() => close()}
      work={{ ...work, mutate: () => work.mutate(submit) }}
      otherwise={
        theirs && (
          <Button isPending={work.isPending} onPress={() => work.mutate(() => saveOver(theirs.version))}>
            Replace it with mine
          </Button>
        )
      }
      foot={
        theirs !== undefined && (
          <Caution>
            {theirs === null
              ? "This memory was deleted while you edited it. Save makes it again, with your text."
              : `${draftKey === NEW ? "There is a memory of this name already." : "This memory changed while you edited it."} Nothing is saved yet. Keep both saves your text beside it, under another name.`}
          </Caution>
        )
      }
    >
      {draftKey === NEW && (
        <Line
          label="Name"
          about="Such as suppliers.md, or people/ada.md."
          autoFocus
          required
          value={draft.name}
          onChange={(name) => {
            keep(draftKey, { ...draft, name });
            setTheirs(undefined);
          }}
        />
      )}
      <div className="halves">
        <Lines
          label={theirs ? "Your text" : "Text"}
          isCode
          dir="auto"
          rows={theirs ? 6 : 12}
          autoFocus={draftKey !== NEW}
          readOnly={work.isPending}
          value={draft.text}
          onChange={(text) => keep(draftKey, { ...draft, text })}
        />
        {theirs && (
          <Lines
            label="What is saved now"
            isCode
            dir="auto"
            rows={6}
            readOnly
            value={theirs.text}
            onChange={() => undefined}
          />
        )}
      </div>
    </Form>
  );
}

/** Edits a memory, or makes a new one if `name` is absent. Closing the dialog keeps the draft. */
export function MemoryEditor({ name = NEW }: { name?: string }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["memory", name],
    queryFn: () => (name === NEW ? null : read(name)),
    gcTime: 0,
  });
  return (
    <Dialog title={name === NEW ? "New memory" : reveal(name)} size="large" isSticky>
      <Trouble error={error} />
      {data !== undefined && <Fields draftKey={name} saved={data ?? { name, text: "", version: null }} />}
    </Dialog>
  );
}
