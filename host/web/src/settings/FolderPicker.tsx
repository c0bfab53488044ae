import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { ArrowUp, Folder } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ListBox, ListBoxItem } from "react-aria-components";
import { api, body } from "../api/client";
import type { HostFolder } from "../api/schema";
import { Button, IconButton } from "../controls/Button";
import { Dialog, useClose } from "../controls/Dialog";
import { BareForm } from "../controls/Form";
import { Trouble } from "../controls/Trouble";
import { DESKTOP } from "../desktop";
import { reveal } from "../text/reveal";

interface Props {
  title: string;
  verb: string;
  choose: (path: string) => Promise<unknown>;
  onClose?: () => void;
  children?: ReactNode;
}

function browse(path: string): Promise<HostFolder> {
  return body(api.GET("/api/disk", { params: { query: { path } } }));
}

/** Browses the server's folders. The chosen path is always the one that the field shows. */
export function FolderPicker({ title, verb, choose, onClose: closeOuter, children }: Props): ReactNode {
  const closeOwn = useClose();
  const onClose = closeOuter ?? closeOwn;
  const [path, setPath] = useState("~");
  const [typed, setTyped] = useState<string>();
  const {
    data: folder,
    error,
    isPlaceholderData,
  } = useQuery({
    queryKey: ["disk", path],
    queryFn: () => browse(path),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const shown = typed ?? (folder && !isPlaceholderData ? folder.path : path);
  const choice = useMutation({ mutationFn: async () => choose((await browse(shown)).path), onSuccess: onClose });

  function enter(next: string): void {
    setPath(next);
    setTyped(undefined);
    choice.reset();
  }

  const native = useMutation({
    mutationFn: async () => DESKTOP?.pickFolder?.(folder?.path ?? "/"),
    onSuccess: (picked) => picked && enter(picked),
  });

  return (
    <Dialog title={title} size="medium" onClose={onClose}>
      <BareForm className="path" onSubmit={() => enter(shown)}>
        <IconButton
          look="plain"
          icon={ArrowUp}
          label="Up one folder"
          isDisabled={!folder?.parent}
          onPress={() => enter(folder?.parent ?? "/")}
        />
        <div className="field grow">
          <input
            aria-label="Folder on the server"
            spellCheck={false}
            autoCapitalize="off"
            value={shown}
            // An answer that arrives late must not replace the text that the user has selected.
            onFocus={() => setTyped(shown)}
            onChange={({ target }) => setTyped(target.value)}
          />
        </div>
        {DESKTOP?.pickFolder && (
          <Button isPending={native.isPending} onPress={() => native.mutate()}>
            Browse…
          </Button>
        )}
      </BareForm>
      <ListBox
        aria-label="Folders in it"
        className="options subfolders"
        items={folder?.folders ?? []}
        onAction={(key) => enter(String(key))}
        renderEmptyState={() => <p className="faint">{folder && "It holds no other folders."}</p>}
      >
        {({ name, path: id }) => (
          <ListBoxItem id={id} className="option" textValue={name}>
            <Folder />
            <span>{reveal(name)}</span>
          </ListBoxItem>
        )}
      </ListBox>
      {folder?.more && <p className="faint small">It holds more folders than these. Type the path of any other.</p>}
      {children}
      <Trouble error={choice.error ?? error ?? native.error} />
      <div className="buttons end">
        <Button onPress={onClose}>Cancel</Button>
        <Button
          look="primary"
          isPending={choice.isPending}
          isDisabled={shown.trim() === ""}
          onPress={() => choice.mutate()}
        >
          <span className="clip">
            {verb} {shown.split("/").findLast(Boolean) ?? shown}
          </span>
        </Button>
      </div>
    </Dialog>
  );
}
