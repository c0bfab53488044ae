/** These dialogs sign in to a remote server with OAuth, and out again. */

import { useMutation } from "@tanstack/react-query";
import { LogIn } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, byId } from "../api/client";
import { useServers } from "../api/queries";
import type { ServerView } from "../api/schema";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { Dialog, openDialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { OutLink } from "../controls/OutLink";
import { Trouble } from "../controls/Trouble";
import { PlainTextWarning } from "./PlainTextWarning";
import { Reads, useReadsDraft } from "./Reads";

export function wantsSignIn({ state, wants_sign_in }: ServerView): boolean {
  return wants_sign_in || state === "needs-sign-in";
}

function Steps({ id }: { id: string }): ReactNode {
  const server = useServers().data?.servers.find((it) => it.id === id);
  const work = useMutation({ mutationFn: () => body(api.POST("/api/mcp-servers/{id}/sign-in", byId(id))), gcTime: 0 });
  const reads = useReadsDraft();
  const finish = useMutation({ mutationFn: reads.confirmChanged, onSuccess: useClose() });
  return (
    <Dialog title={`Sign in to ${id}`} size="medium" isSticky>
      {work.data ? (
        <>
          {server?.state === "connected" && !wantsSignIn(server) ? (
            <>
              <p role="status">Calzone is signed in, and {id} is connected.</p>
              <Reads server={server} draft={reads} />
            </>
          ) : (
            <>
              <p>Sign in on this page, which the server chose. It then sends you back to Calzone.</p>
              <OutLink url={work.data.url}>Open the sign-in page</OutLink>
            </>
          )}
          <Trouble error={finish.error} />
          <div className="buttons end">
            <Button isPending={finish.isPending} onPress={() => finish.mutate()}>
              {reads.ticks.size > 0 ? "Save" : "Done"}
            </Button>
          </div>
        </>
      ) : (
        <Form verb="Continue" work={work}>
          <p>Calzone asks the server where to sign in, and gives you a link to that page.</p>
          <PlainTextWarning what="the tokens of this sign-in" />
        </Form>
      )}
    </Dialog>
  );
}

function askToSignOut(id: string): void {
  const act = (): Promise<unknown> => api.DELETE("/api/mcp-servers/{id}/sign-in", byId(id));
  openDialog(
    <Ask title={`Sign out of ${id}?`} verb="Sign out" isDangerous act={act}>
      <p>Calzone forgets any tokens and registration that it has for this server.</p>
    </Ask>,
  );
}

export function SignIn({ server }: { server: ServerView }): ReactNode {
  const { id, signed_in } = server;
  return (
    <>
      {wantsSignIn(server) && (
        <Button look="primary" icon={LogIn} onPress={() => openDialog(<Steps id={id} />)}>
          Sign in
        </Button>
      )}
      {signed_in && (
        <Button look="quiet" onPress={() => askToSignOut(id)}>
          Sign out
        </Button>
      )}
    </>
  );
}
