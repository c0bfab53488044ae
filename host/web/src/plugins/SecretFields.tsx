/** These fields say where a secret's value comes from. What is typed stays in memory, and is never saved as a draft. */

import type { ReactNode } from "react";
import { api } from "../api/client";
import type { NewSecret, SecretSpec } from "../api/schema";
import { Line } from "../controls/Line";
import { Segments } from "../controls/Segments";
import { PlainTextWarning } from "../servers/PlainTextWarning";
import { Name } from "../text/Words";

type Place = "value" | "env" | "file";

export interface Filled {
  place: Place;
  text: string;
}

const PLACES: { id: Place; label: string }[] = [
  { id: "value", label: "Value" },
  { id: "env", label: "Variable" },
  { id: "file", label: "File" },
];

const FIELDS: Record<Place, { label: string; about: string }> = {
  value: { label: "Value", about: "It is kept on the server, and never shown again." },
  env: { label: "Environment variable", about: "Its name, not its value. Calzone must have been started with it." },
  file: {
    label: "File on the server",
    about: "The absolute path of a file that holds it. No grant then reveals that file.",
  },
};

export function putSecret(id: string, name: string, { place, text }: Filled, spec?: SecretSpec): Promise<unknown> {
  const secret: NewSecret = { [place]: place === "value" ? text : text.trim(), spec };
  return api.PUT("/api/plugins/{id}/secrets/{name}", { params: { path: { id, name } }, body: secret });
}

export function Destination({ spec: { host, header, query, basic } }: { spec: SecretSpec }): ReactNode {
  const how = header ? "in the header" : query ? "in the query parameter" : "as the password of";
  return (
    <>
      Sent only to <Name>{host}</Name>, {how} <Name>{header ?? query ?? basic ?? ""}</Name>.
    </>
  );
}

interface Props {
  filled: Filled | undefined;
  onChange: (filled: Filled) => void;
  isRequired?: boolean;
}

export function SecretFields({ filled, onChange, isRequired }: Props): ReactNode {
  const { place, text } = filled ?? { place: "value", text: "" };
  return (
    <>
      {/* A value must not be carried over into a field that shows it. */}
      <Segments
        label="Kept as"
        value={place}
        options={PLACES}
        onChange={(next) => onChange({ place: next, text: "" })}
      />
      {place === "value" && <PlainTextWarning what="this value" />}
      <Line
        {...FIELDS[place]}
        type={place === "value" ? "password" : "text"}
        autoComplete={place === "value" ? "new-password" : "off"}
        required={isRequired}
        value={text}
        onChange={(next) => onChange({ place, text: next })}
      />
    </>
  );
}
