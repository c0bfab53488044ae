import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api } from "../api/client";
import { fetchHolders, usePlugins } from "../api/queries";
import type { Need, Use } from "../api/schema";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { openDialog } from "../controls/Dialog";
import { Tick } from "../controls/Tick";
import { toast } from "../controls/toast";
import { SetSecret } from "../plugins/SetSecret";
import { FolderPicker } from "../settings/FolderPicker";
import { Name } from "../text/Words";
import { LeakWarning, couldLeakFiles } from "./leak";
import { NeedText, Who } from "./Need";

function grant({ holder }: Use, need: Need, path?: string): Promise<unknown> {
  return api.POST("/api/access/grant", { body: { holder, need, path } });
}

function ChooseFolder({ use, need, leaks }: { use: Use; need: Need & { type: "folder" }; leaks: boolean }): ReactNode {
  // The plugin's slot may allow writing even though this call only wanted to read.
  const [mayWrite, setMayWrite] = useState(use.need.type === "folder" && use.need.access === "write");
  const choose = (path: string): Promise<unknown> => grant(use, { ...need, access: mayWrite ? "write" : "read" }, path);
  return (
    <FolderPicker title="Choose a folder" verb="Grant" choose={choose}>
      <p>
        <Who id={use.holder} /> will see it as <Name>{`/local/${need.name}`}</Name>, in every thread.
      </p>
      {need.access === "write" && (
        <Tick isOn={mayWrite} onChange={setMayWrite}>
          Let it change and delete files there
        </Tick>
      )}
      {leaks && <LeakWarning />}
    </FolderPicker>
  );
}

/** Asks before it grants, because the plugin chose what was denied and the list may move under the pointer. */
async function offer(use: Use): Promise<void> {
  const { holder, need, text, remedy } = use;
  // This request bypasses the cache, where a refresh would cancel it.
  const leaks = couldLeakFiles(await fetchHolders(), holder, need);
  openDialog(
    remedy?.type === "choose_folder" && remedy.need.type === "folder" ? (
      <ChooseFolder use={use} need={remedy.need} leaks={leaks} />
    ) : (
      <Ask title="Grant this?" verb="Grant" act={() => grant(use, need)}>
        <p>
          <Who id={holder} /> may then <NeedText need={need} text={text} />, in every thread, until you revoke that in
          Settings &gt; Access.
        </p>
        {leaks && <LeakWarning />}
      </Ask>
    ),
  );
}

function SecretButton({ plugin, name }: { plugin: string; name: string }): ReactNode {
  const secret = usePlugins()
    .data?.find(({ id }) => id === plugin)
    ?.secrets.find((it) => it.name === name);
  return (
    <Button isDisabled={!secret} onPress={() => secret && openDialog(<SetSecret secret={secret} />)}>
      Set the secret
    </Button>
  );
}

export function GrantButton({ use }: { use: Use }): ReactNode {
  const { mutate, isPending } = useMutation({ mutationFn: () => offer(use), onError: (error) => toast(error) });
  switch (use.remedy?.type) {
    case "granted":
      return <span className="state done">Granted since</span>;
    case "set_secret":
      return <SecretButton plugin={use.remedy.plugin} name={use.remedy.name} />;
    case "grant":
    case "choose_folder":
      return (
        <Button isPending={isPending} onPress={() => mutate()}>
          {use.remedy.type === "grant" ? "Grant" : "Choose a folder"}
        </Button>
      );
    default:
      return null;
  }
}
