import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, body } from "../api/client";
import { refresh } from "../api/queries";
import type { ConnectionView } from "../api/schema";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { openDialog } from "../controls/Dialog";
import { OutLink } from "../controls/OutLink";
import { Trouble } from "../controls/Trouble";
import { label } from "../format";
import { reveal } from "../text/reveal";

function pathOf({ plugin, name }: ConnectionView): { params: { path: { plugin: string; name: string } } } {
  return { params: { path: { plugin, name } } };
}

export async function testAccount(account: ConnectionView): Promise<string> {
  const { found } = await body(api.POST("/api/connections/{plugin}/{name}/test", pathOf(account)));
  return found ?? "Its plugin has no test.";
}

function askToRemove(account: ConnectionView): void {
  async function act(): Promise<void> {
    await api.DELETE("/api/connections/{plugin}/{name}", pathOf(account));
    await refresh(["connections"]);
  }
  openDialog(
    <Ask title={`Remove ${reveal(account.name)}?`} verb="Remove" isDangerous act={act}>
      <p>Calzone forgets its secret and stops reaching it. Nothing changes in the account, or in your threads.</p>
    </Ask>,
  );
}

export function AccountRow({ account }: { account: ConnectionView }): ReactNode {
  const { name, kind, plugin, hosts, uses_oauth } = account;
  const test = useMutation({ mutationFn: () => testAccount(account) });
  const signIn = useMutation({
    mutationFn: () => body(api.POST("/api/connections/{plugin}/{name}/sign-in", pathOf(account))),
    onMutate: test.reset,
  });
  const isWeb = kind === "web";
  return (
    <li>
      <div className="grow lines">
        <p>
          <strong>{isWeb ? "The public web" : reveal(name)}</strong>{" "}
          {!isWeb && <span className="state">{label(kind)}</span>}
          {![kind, "fetch"].includes(plugin) && <span className="state">For {plugin}</span>}
        </p>
        <small>{isWeb ? "Pages are read with no card for each host." : hosts.join(", ")}</small>
        {test.data && <p role="status">{reveal(test.data)}</p>}
        {signIn.data && !test.data && <OutLink url={signIn.data.url}>Open the sign-in page</OutLink>}
        <Trouble error={test.isIdle ? signIn.error : test.error} />
      </div>
      <div className="buttons">
        {uses_oauth && (
          <Button look="quiet" isPending={signIn.isPending} onPress={() => signIn.mutate()}>
            Sign in
          </Button>
        )}
        {!isWeb && (
          <Button look="quiet" aria-label={`Test ${name}`} isPending={test.isPending} onPress={() => test.mutate()}>
            Test
          </Button>
        )}
        <Button look="quiet" aria-label={`Remove ${name}`} onPress={() => askToRemove(account)}>
          Remove
        </Button>
      </div>
    </li>
  );
}
