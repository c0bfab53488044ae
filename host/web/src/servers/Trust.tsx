/** This is the only place where the user can let a server run that can't be confined. */

import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, byId } from "../api/client";
import { refresh } from "../api/queries";
import type { ServerView } from "../api/schema";
import { Button } from "../controls/Button";
import { Tick } from "../controls/Tick";
import { attempt } from "../controls/toast";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { reveal } from "../text/reveal";

export function ConfineAgain({ id }: { id: string }): ReactNode {
  const confine = (): void => attempt(api.PUT("/api/mcp-servers/{id}/trust", { ...byId(id), body: {} }));
  return (
    <Button aria-label={`Confine again: ${id}`} onPress={confine}>
      Confine again
    </Button>
  );
}

/** A tick applies to the config that the user saw, so it is lost if that config changes. */
function keyOf({ id, digest }: ServerView): string {
  return `${id} ${digest}`;
}

function Waiting({ servers }: { servers: ServerView[] }): ReactNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const chosen = servers.filter((it) => ticked.includes(keyOf(it)));
  const { mutate, error, isPending } = useMutation({
    async mutationFn(all: ServerView[]) {
      for (const { id, digest } of all) await api.PUT("/api/mcp-servers/{id}/trust", { ...byId(id), body: { digest } });
      await refresh(["servers"]);
      setTicked([]);
    },
  });
  return (
    <section className="card stack waits" aria-label="Servers that need your trust">
      <h3>{counted(servers.length, "server")} can't be confined</h3>
      <p>
        Such a server runs only once you trust it. It then has all your rights: it can read, change and send anything
        that you can, Calzone's own data included, and no folder or network that you choose for it holds. The trust ends
        when its config or its plugin changes.
      </p>
      {servers.map((it) => (
        <div key={keyOf(it)} className="trust-choice">
          <Tick
            isOn={chosen.includes(it)}
            onChange={(isOn) => setTicked(isOn ? [...ticked, keyOf(it)] : ticked.filter((key) => key !== keyOf(it)))}
          >
            <strong>{it.id}</strong> {it.plugin && <span className="faint">of the plugin {it.plugin}</span>}
          </Tick>
          <code className="address">{reveal(it.runs)}</code>
        </div>
      ))}
      <Trouble error={error} />
      <div className="buttons">
        <Button look="primary" isDisabled={chosen.length === 0} isPending={isPending} onPress={() => mutate(chosen)}>
          {chosen.length > 0 ? `Trust ${counted(chosen.length, "server")}` : "Trust the ticked ones"}
        </Button>
      </div>
    </section>
  );
}

export function Trust({ servers }: { servers: ServerView[] }): ReactNode {
  const waiting = servers.filter(({ state }) => state === "needs-trust");
  const trusted = servers.filter((it) => it.trusted);
  return (
    <>
      {waiting.length > 0 && <Waiting servers={waiting} />}
      {trusted.length > 0 && (
        <section className="group" aria-label="Trusted servers">
          <h3>Trusted, and so unconfined</h3>
          <ul className="entries tight">
            {trusted.map(({ id, runs }) => (
              <li key={id}>
                <div className="grow lines">
                  <strong>{id}</strong>
                  <code className="clip faint">{reveal(runs)}</code>
                </div>
                <ConfineAgain id={id} />
              </li>
            ))}
          </ul>
          <p className="faint small">One that can't be confined then stops, and waits for your trust again.</p>
        </section>
      )}
    </>
  );
}
