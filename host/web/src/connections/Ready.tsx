/** This is the end of connecting: a sign-in if one is needed, what the test found, and a task to try. */

import { useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, byId } from "../api/client";
import { useServers } from "../api/queries";
import type { ConnectionView, NewlyConnected, ServerView } from "../api/schema";
import { startThread } from "../compose/NewTask";
import { Button } from "../controls/Button";
import { closeDialog, useClose } from "../controls/Dialog";
import { OutLink } from "../controls/OutLink";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { Reads, useReadsDraft } from "../servers/Reads";
import { ServerReason, ServerTags } from "../servers/ServerTags";
import { wantsSignIn } from "../servers/SignIn";
import { reveal } from "../text/reveal";
import { Words } from "../text/Words";
import { testAccount } from "./AccountRow";
import "./connections.css";

function Works({ found, example, server }: { found: string; example: string; server?: ServerView }): ReactNode {
  const reads = useReadsDraft();
  const close = useClose();
  const finish = useMutation({ mutationFn: reads.confirmChanged, onSuccess: close });
  const trial = useMutation({
    async mutationFn() {
      await reads.confirmChanged();
      await startThread({ prompt: example });
    },
    onSuccess: close,
  });
  return (
    <div className="stack">
      <p className="works" role="status">
        <CircleCheck /> Connected. {reveal(found)}
      </p>
      {server && <Reads server={server} draft={reads} />}
      <Words by="A task to try">{example}</Words>
      <Trouble error={trial.error ?? finish.error} />
      <div className="buttons end">
        <Button isPending={trial.isPending} onPress={() => trial.mutate()}>
          Try it
        </Button>
        <Button look="primary" autoFocus isPending={finish.isPending} onPress={() => finish.mutate()}>
          {reads.ticks.size > 0 ? "Save" : "Done"}
        </Button>
      </div>
    </div>
  );
}

function OfServer({ id, example }: { id: string; example: string }): ReactNode {
  const server = useServers().data?.servers.find((it) => it.id === id);
  const signIn = useMutation({ mutationFn: () => body(api.POST("/api/mcp-servers/{id}/sign-in", byId(id))) });
  if (!server) return null;
  if (server.state === "connected" && !wantsSignIn(server)) {
    return <Works found={`It has ${counted(server.tools.length, "tool")}.`} example={example} server={server} />;
  }
  return (
    <div className="stack">
      <p role="status">
        {id} is added. <ServerTags server={server} />
      </p>
      {!wantsSignIn(server) && <ServerReason server={server} />}
      {signIn.data && <OutLink url={signIn.data.url}>Open the sign-in page</OutLink>}
      <Trouble error={signIn.error} />
      <div className="buttons end">
        <Button onPress={closeDialog}>Finish later</Button>
        {wantsSignIn(server) && !signIn.data && (
          <Button look="primary" isPending={signIn.isPending} onPress={() => signIn.mutate()}>
            Sign in
          </Button>
        )}
      </div>
    </div>
  );
}

function AfterSignIn({ url, account, example }: { url: string; account: ConnectionView; example: string }): ReactNode {
  const test = useMutation({ mutationFn: () => testAccount(account) });
  if (test.data) return <Works found={test.data} example={example} />;
  return (
    <div className="stack">
      <p>Sign in on this page, and then test the connection.</p>
      <OutLink url={url}>Open the sign-in page</OutLink>
      <Trouble error={test.error} />
      <div className="buttons end">
        <Button onPress={closeDialog}>Finish later</Button>
        <Button look="primary" isPending={test.isPending} onPress={() => test.mutate()}>
          Test it
        </Button>
      </div>
    </div>
  );
}

export function Ready({ made, example }: { made: NewlyConnected; example: string }): ReactNode {
  const { server, sign_in, connection, found } = made;
  if (server) return <OfServer id={server} example={example} />;
  if (sign_in && connection) return <AfterSignIn url={sign_in} account={connection} example={example} />;
  return <Works found={found ?? ""} example={example} />;
}
