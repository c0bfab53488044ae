/** This dialog gives a server the one path that it was denied. It asks first, because a model chose that path. */

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, hasCode, Problem } from "../api/client";
import type { Access, ServerView } from "../api/schema";
import { Dialog, openDialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { toast } from "../controls/toast";
import { useSteps } from "../plugins/useSteps";
import { Name } from "../text/Words";
import { FolderLimits, LeakWarning } from "./cautions";
import { canSendFilesOut, currentReach, fetchServer, give, withPaths, type Given, type ReachDraft } from "./reach";

interface Wish {
  server: string;
  path: string;
  access: Access;
}

async function isFolder(path: string): Promise<boolean> {
  try {
    await api.GET("/api/disk", { params: { query: { path } } });
    return true;
  } catch (error) {
    if (hasCode(error, "away")) throw error;
    return false;
  }
}

async function look(id: string): Promise<ServerView> {
  const server = await fetchServer(id);
  if (!server) throw new Problem("not-found", "That server has been removed.");
  return server;
}

/** An old denial may ask for less than the server has by now, and must not take anything away. */
function withGiven(server: ServerView, given: Given): ReachDraft {
  const reach = currentReach(server);
  const had = reach.paths.find(({ path }) => path === given.path);
  if (had && (had.access === "write" || given.access === "read")) return reach;
  return withPaths(reach, [...reach.paths.filter((it) => it !== had), given]);
}

function GivePath({ server: id, path, access }: Wish): ReactNode {
  const close = useClose();
  const { data, error } = useQuery({
    queryKey: ["servers", id, path],
    queryFn: async () => ({ server: await look(id), isFolder: await isFolder(path) }),
    gcTime: 0,
  });
  const given = { path, access, isFolder: data?.isFolder ?? false };
  const draft = data && withGiven(data.server, given);
  const [work, stepsDone] = useSteps(async (done) => {
    const server = await look(id);
    await give(server, withGiven(server, given), done);
    close();
    toast({ message: `${id} has that access now. The denied call has not run again.` });
  });
  return (
    <Dialog title={`Give ${id} this access?`} size="medium">
      <Form verb="Give access" work={{ ...work, error: work.error ?? error }} isDisabled={!draft} foot={stepsDone}>
        {draft && (
          <>
            <p>
              It may then {access === "write" ? "read and change" : "read"} the {given.isFolder ? "folder" : "file"}{" "}
              <Name>{path}</Name>, in every thread, until you revoke that in Settings &gt; Access.
            </p>
            {draft.network === "off" && currentReach(data.server).network !== "off" && (
              <p>Its network goes off, so that it can't send your files out. You can change that on its page.</p>
            )}
            {canSendFilesOut(draft) && <LeakWarning />}
            {given.isFolder && <FolderLimits />}
          </>
        )}
      </Form>
    </Dialog>
  );
}

export function GivePathButton(wish: Wish): ReactNode {
  return (
    <button type="button" className="remedy" onClick={() => openDialog(<GivePath {...wish} />)}>
      Give it {wish.access} access
    </button>
  );
}
