/** This lists the folders and files that a server has, those that its config names, and any that the user adds. */

import { FilePlus, FolderPlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useGrants } from "../api/queries";
import type { Access, ServerView } from "../api/schema";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { Picker } from "../controls/Picker";
import { Segments } from "../controls/Segments";
import { Tick } from "../controls/Tick";
import { FolderPicker } from "../settings/FolderPicker";
import { reveal } from "../text/reveal";
import { Name } from "../text/Words";
import type { Given } from "./reach";

const ACCESSES: { id: Access; label: string }[] = [
  { id: "read", label: "Read" },
  { id: "write", label: "Write" },
];

interface Props {
  server: ServerView;
  paths: Given[];
  onChange: (paths: Given[]) => void;
}

function Choice({ offer, server, paths, onChange }: Props & { offer: Given }): ReactNode {
  const { path, isFolder } = offer;
  const given = paths.find((it) => it.path === path);
  const others = paths.filter((it) => it !== given);
  const grant = useGrants().data?.find(({ name }) => name === (given ?? offer).grant);
  const suggestion = server.suggestions.find((it) => it.path === path);
  const isReadOnly = grant && (grant.ask || (grant.access === "read" && grant.to !== server.id));
  const notes = [
    isFolder ? "Folder" : "File",
    suggestion && "its config names it",
    isReadOnly && (grant.ask ? "its grant asks, so it is read-only here" : "its grant is read-only"),
  ];
  return (
    <div className="want path-choice" role="group" aria-label={path}>
      <Tick
        isOn={given !== undefined}
        isDisabled={Boolean(suggestion?.refusal) && !given}
        onChange={(isOn) => onChange(isOn ? [...others, offer] : others)}
      >
        <Name>{path}</Name>
        <small>{notes.filter(Boolean).join(" · ")}</small>
        {suggestion?.refusal && <small className="reason">{reveal(suggestion.refusal)}</small>}
      </Tick>
      {given && !isReadOnly && (
        <Segments
          label={`Access to ${path}`}
          value={given.access}
          options={ACCESSES}
          onChange={(access) => onChange(paths.map((it) => (it === given ? { ...it, access } : it)))}
        />
      )}
    </div>
  );
}

export function PathChoices(props: Props): ReactNode {
  const { server, paths, onChange } = props;
  const [adding, setAdding] = useState<"folder" | "file">();
  // A path stays in the list after it is unticked.
  const [had] = useState(paths);
  const [added, setAdded] = useState<Given[]>([]);
  const suggested = server.suggestions.map(({ path, folder }): Given => ({ path, isFolder: folder, access: "read" }));
  const offers = [...had, ...suggested, ...added, ...paths].filter(
    ({ path }, at, all) => all.findIndex((it) => it.path === path) === at,
  );
  const grants = (useGrants().data ?? []).filter(
    ({ to, path }) => (!to || to === server.id || to === server.plugin) && !offers.some((it) => it.path === path),
  );

  function add(path: string, isFolder: boolean, grant?: string): Promise<void> {
    const given: Given = { path, isFolder, grant, access: "read" };
    setAdded([...added, given]);
    if (!paths.some((it) => it.path === path)) onChange([...paths, given]);
    return Promise.resolve();
  }

  const onClose = (): void => setAdding(undefined);
  return (
    <>
      {offers.map((offer) => (
        <Choice key={offer.path} offer={offer} {...props} />
      ))}
      <div className="buttons">
        {grants.length > 0 && (
          <Picker
            label="Granted folders"
            value="/"
            options={[
              { id: "/", label: "Add a granted folder" },
              ...grants.map(({ name }) => ({ id: name, label: `/local/${reveal(name)}` })),
            ]}
            onChange={(chosen) => {
              const grant = grants.find(({ name }) => name === chosen);
              if (grant) void add(grant.path, true, grant.name);
            }}
          />
        )}
        <Button look="quiet" icon={FolderPlus} onPress={() => setAdding("folder")}>
          Add a folder
        </Button>
        <Button look="quiet" icon={FilePlus} onPress={() => setAdding("file")}>
          Add a file
        </Button>
      </div>
      {adding === "folder" && (
        <FolderPicker title="Choose a folder" verb="Choose" choose={(path) => add(path, true)} onClose={onClose} />
      )}
      {adding === "file" && (
        <Ask
          title="Add a file"
          verb="Add"
          field={{ label: "Its absolute path on the server" }}
          act={(path) => add(path.trim(), false)}
          onClose={onClose}
        />
      )}
    </>
  );
}
