import { KeyRound, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/client";
import type { PluginView, SecretSource, SecretView } from "../api/schema";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { openDialog } from "../controls/Dialog";
import { attempt } from "../controls/toast";
import { reveal } from "../text/reveal";
import { Name, Words } from "../text/Words";
import { AddSecret } from "./AddSecret";
import { Destination } from "./SecretFields";
import { SetSecret } from "./SetSecret";

export function keptIn(source: SecretSource): string {
  if (source.type === "store") return "Kept in the system's secret store.";
  if (source.type === "data_folder") return "Kept in plain text, in a private file of the data folder.";
  return source.type === "env"
    ? `Read from the variable ${source.variable}.`
    : `Read from the file ${reveal(source.path)}.`;
}

function askToRemove({ plugin: id, name, source }: SecretView): void {
  const act = (): Promise<unknown> =>
    api.DELETE("/api/plugins/{id}/secrets/{name}", { params: { path: { id, name } } });
  openDialog(
    <Ask title={`Remove the secret ${name}?`} verb="Remove" isDangerous act={act}>
      <p>
        It is no longer sent.{" "}
        {source?.type === "env" || source?.type === "file"
          ? "Its variable or file stays as it is."
          : "Its stored value is deleted."}
      </p>
    </Ask>,
  );
}

function Secret({ secret, isAllowed }: { secret: SecretView; isAllowed: boolean }): ReactNode {
  const { plugin: holder, name, spec, source } = secret;
  const allow = (): void =>
    attempt(api.POST("/api/access/grant", { body: { holder, need: { type: "secret", name } } }));
  return (
    <li>
      <KeyRound />
      <div className="grow lines">
        <p>
          <Name>{name}</Name> {!source && <span className="state waiting">Not set</span>}
          {source && !isAllowed && <span className="state waiting">Revoked</span>}
        </p>
        <Words>{spec.description}</Words>
        <small>
          <Destination spec={spec} /> {source && keptIn(source)}
        </small>
      </div>
      <div className="buttons">
        {source && !isAllowed && <Button onPress={allow}>Allow</Button>}
        <Button onPress={() => openDialog(<SetSecret secret={secret} />)}>{source ? "Replace" : "Set"}</Button>
        {source && (
          <Button look="quiet" onPress={() => askToRemove(secret)}>
            Remove
          </Button>
        )}
      </div>
    </li>
  );
}

export function Secrets({ plugin: { id, manifest, secrets, reach } }: { plugin: PluginView }): ReactNode {
  if (manifest && secrets.length === 0) return null;
  return (
    <section className="group" aria-label="Secrets">
      <h3>Secrets</h3>
      {secrets.length > 0 && (
        <ul className="entries">
          {secrets.map((it) => (
            <Secret key={it.name} secret={it} isAllowed={reach.secrets?.includes(it.name) ?? false} />
          ))}
        </ul>
      )}
      {!manifest && (
        <div className="buttons">
          <Button icon={Plus} onPress={() => openDialog(<AddSecret plugin={id} />)}>
            Add a secret
          </Button>
        </div>
      )}
    </section>
  );
}
