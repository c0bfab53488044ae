/** A server's config names these variables. A typed value is never saved as a draft, and never sent back. */

import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "../api/client";
import type { NewVariable, ServerView, VariableView } from "../api/schema";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { Dialog, openDialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Line } from "../controls/Line";
import { Segments } from "../controls/Segments";
import { keptIn } from "../plugins/Secrets";
import { Name } from "../text/Words";
import { PlainTextWarning } from "./PlainTextWarning";

interface Props {
  id: string;
  variable: VariableView;
}

const PLACES: { id: keyof NewVariable; label: string }[] = [
  { id: "value", label: "A value" },
  { id: "env", label: "The environment" },
];

function put({ id, variable: { name } }: Props, source: NewVariable): Promise<unknown> {
  return api.PUT("/api/mcp-servers/{id}/variables/{name}", { params: { path: { id, name } }, body: source });
}

function SetVariable(props: Props): ReactNode {
  const { name } = props.variable;
  const [place, setPlace] = useState<keyof NewVariable>("value");
  const [value, setValue] = useState("");
  const [env, setEnv] = useState(name);
  const close = useClose();
  const work = useMutation({
    mutationFn: () => put(props, place === "value" ? { value } : { env: env.trim() }),
    onSuccess: close,
    gcTime: 0,
  });
  return (
    <Dialog title={`Set ${name} for ${props.id}`}>
      <Form verb="Save" work={work}>
        <Segments label="Take it from" value={place} options={PLACES} onChange={setPlace} />
        {place === "value" && <PlainTextWarning what="this value" />}
        {place === "value" ? (
          <Line
            key="value"
            label="Value"
            about="It is never shown again."
            type="password"
            autoComplete="new-password"
            autoFocus
            required
            value={value}
            onChange={setValue}
          />
        ) : (
          <Line
            key="env"
            label="Environment variable"
            about="Its name, not its value. Calzone must have been started with it."
            required
            value={env}
            onChange={setEnv}
          />
        )}
      </Form>
    </Dialog>
  );
}

function Variable(props: Props): ReactNode {
  const { name, required, source } = props.variable;
  const askToUnset = (): void =>
    openDialog(
      <Ask title={`Unset ${name}?`} verb="Unset" isDangerous act={() => put(props, {})}>
        <p>A value that Calzone keeps for it is deleted.{required && " The server doesn't run without it."}</p>
      </Ask>,
    );
  return (
    <li>
      <KeyRound />
      <div className="grow lines">
        <p>
          <Name>{name}</Name> {!source && <span className={required ? "state waiting" : "state"}>Not set</span>}
        </p>
        <small>{source ? keptIn(source) : required ? "The server needs it." : "The server can do without it."}</small>
      </div>
      <div className="buttons">
        <Button
          aria-label={`${source ? "Replace" : "Set"} ${name}`}
          onPress={() => openDialog(<SetVariable {...props} />)}
        >
          {source ? "Replace" : "Set"}
        </Button>
        {source && (
          <Button look="quiet" aria-label={`Unset ${name}`} onPress={askToUnset}>
            Unset
          </Button>
        )}
      </div>
    </li>
  );
}

export function Variables({ server: { id, variables } }: { server: ServerView }): ReactNode {
  if (variables.length === 0) return null;
  return (
    <section className="group" aria-label="Variables">
      <h3>Variables</h3>
      <ul className="entries">
        {variables.map((it) => (
          <Variable key={it.name} id={id} variable={it} />
        ))}
      </ul>
    </section>
  );
}
