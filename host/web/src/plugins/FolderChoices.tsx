/** A plugin gets one folder for each slot of its manifest, or any number of folders if it has no manifest. */

import { FolderPlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useGrants } from "../api/queries";
import type { Manifest } from "../api/schema";
import { Button } from "../controls/Button";
import { Picker } from "../controls/Picker";
import { Tick } from "../controls/Tick";
import { FolderPicker } from "../settings/FolderPicker";
import { reveal } from "../text/reveal";
import { Name, Words } from "../text/Words";
import { isSameFolder, type GivenFolder } from "./reach";

interface Props {
  id: string;
  manifest: Manifest | null | undefined;
  folders: GivenFolder[];
  onChange: (folders: GivenFolder[]) => void;
}

interface ChoiceProps {
  id: string;
  label: string;
  /** The picker shows this text while no folder is chosen. */
  empty: string;
  folder: GivenFolder | undefined;
  mayWrite: boolean;
  onChoose: (folder: Pick<GivenFolder, "grant" | "path"> | undefined) => void;
  onWrite: (isOn: boolean) => void;
}

function Choice({ id, label, empty, folder, mayWrite, onChoose, onWrite }: ChoiceProps): ReactNode {
  const grants = useGrants().data?.filter(({ to }) => !to || to === id) ?? [];
  const [isPicking, setPicking] = useState(false);
  const grant = grants.find(({ name }) => name === folder?.grant);
  const isReadOnly = grant?.access === "read" && !grant.to;
  // The ids with a slash can't clash with a grant's name, which never holds one.
  const options = [
    { id: "/none", label: folder ? "No folder" : empty },
    ...grants.map(({ name }) => ({ id: name, label: `/local/${reveal(name)}` })),
    ...(folder && !grant ? [{ id: "/picked", label: reveal(folder.path.split("/").at(-1) || "/") }] : []),
  ];
  function choose(key: string): void {
    const chosen = grants.find(({ name }) => name === key);
    if (key !== "/picked") onChoose(chosen && { grant: chosen.name, path: chosen.path });
  }
  return (
    <>
      <div className="buttons">
        <Picker
          label={label}
          value={folder ? (grant?.name ?? "/picked") : "/none"}
          options={options}
          onChange={choose}
        />
        <Button look="quiet" icon={FolderPlus} onPress={() => setPicking(true)}>
          Browse
        </Button>
      </div>
      {folder && <p className="faint small plain-text">{reveal(folder.path)}</p>}
      {folder && mayWrite && (
        <Tick isOn={folder.access === "write" && !isReadOnly} isDisabled={isReadOnly} onChange={onWrite}>
          Let it change and delete files there {isReadOnly && <span className="faint">(that grant is read-only)</span>}
        </Tick>
      )}
      {isPicking && (
        <FolderPicker
          title="Choose a folder"
          verb="Choose"
          choose={(path) => Promise.resolve({ path }).then(onChoose)}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}

export function FolderChoices({ id, manifest, folders, onChange }: Props): ReactNode {
  const slots = new Map(Object.entries(manifest?.folders ?? {}));
  const mayWrite = (slot: string | undefined): boolean =>
    !manifest || [...slots].some(([name, { access }]) => access === "write" && (slot ?? name) === name);

  function choice(label: string, folder: GivenFolder | undefined, slot?: string): ReactNode {
    const onChoose: ChoiceProps["onChoose"] = (chosen) => {
      const fresh: GivenFolder | undefined = chosen && { ...chosen, slot, access: "read" };
      const twin = fresh && folders.find((it) => it !== folder && isSameFolder(it, fresh));
      // The server keeps one access level for a folder, however many slots it is bound to.
      if (twin && mayWrite(slot)) fresh.access = twin.access;
      const next = fresh && (slot !== undefined || !twin) ? [fresh] : [];
      onChange(folder ? folders.flatMap((it) => (it === folder ? next : [it])) : [...folders, ...next]);
    };
    const onWrite = (isOn: boolean): void =>
      onChange(
        folders.map((it) =>
          folder && isSameFolder(it, folder) && mayWrite(it.slot) ? { ...it, access: isOn ? "write" : "read" } : it,
        ),
      );
    const empty = slot === undefined ? "Add a granted folder" : "No folder";
    return <Choice {...{ id, label, empty, folder, onChoose, onWrite }} mayWrite={mayWrite(slot)} />;
  }

  const loose = folders.filter(({ slot }) => slot === undefined);
  return (
    <>
      {[...slots].map(([slot, { access, description }]) => (
        <div key={slot} className="want" role="group" aria-label={`Slot ${slot}`}>
          <p>
            It wants to {access === "write" ? "read and change" : "read"} a folder as <Name>{`/local/${slot}`}</Name>
          </p>
          <Words>{description}</Words>
          {choice(
            `Folder for ${slot}`,
            folders.find((it) => it.slot === slot),
            slot,
          )}
        </div>
      ))}
      {[...loose, ...(manifest ? [] : [undefined])].map((folder, at) => (
        <div key={at} className="want" role="group" aria-label={`Folder ${at + 1}`}>
          {choice(`Folder ${at + 1}`, folder)}
        </div>
      ))}
    </>
  );
}
