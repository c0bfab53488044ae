import type { ReactNode } from "react";
import type { FieldView } from "../api/schema";
import { Button } from "../controls/Button";
import { Line } from "../controls/Line";
import { Picker } from "../controls/Picker";

interface Props {
  field: FieldView;
  /** The change is absent while the field is untouched, and `null` clears the field. */
  change: string | null | undefined;
  onChange: (change: string | null | undefined) => void;
}

export function isKeptHere({ source }: FieldView): boolean {
  return source === "store" || source === "data-folder";
}

function describeSource({ source, variable }: FieldView): string {
  switch (source) {
    case "store":
      return "Kept in the system's secret store.";
    case "data-folder":
      return "Kept in plain text, in a private file of the data folder.";
    case "environment":
      return `Read from ${variable ? `the variable ${variable}` : "the environment"}.`;
    case "imported":
      return "Imported.";
    case "setting":
      return "";
    default:
      return variable ? `The variable ${variable} also sets it.` : "";
  }
}

/** The server never gives a secret back, so its field stays empty. */
function SecretField({ field, change, onChange, about }: Props & { about: string }): ReactNode {
  const state = change === null ? "It is removed when you save" : "Set. Type another to replace it";
  return (
    <div className="secret-field">
      <Line
        label={field.label}
        about={about}
        type="password"
        autoComplete="new-password"
        placeholder={field.source ? state : undefined}
        value={change ?? ""}
        onChange={(text) => onChange(text.trim() ? text : undefined)}
      />
      {isKeptHere(field) && (
        <Button aria-label={`Remove ${field.label}`} isDisabled={change === null} onPress={() => onChange(null)}>
          Remove
        </Button>
      )}
    </div>
  );
}

export function ProviderField(props: Props): ReactNode {
  const { field, change, onChange } = props;
  const { label, help, secret, choices, source } = field;
  const about = `${help} ${describeSource(field)}`.trim();
  if (secret) return <SecretField {...props} about={about} />;
  // A value that comes from elsewhere can be overridden here, but not cleared.
  const isOwn = source === "setting";
  const saved = (isOwn ? field.value : undefined) ?? "";
  const otherwise = (isOwn ? undefined : field.value) ?? field.default ?? undefined;
  const edit = (text: string): void => onChange(text === saved ? undefined : text);
  const value = change ?? saved;
  if (choices.length === 0) return <Line {...{ label, about, value }} placeholder={otherwise} onChange={edit} />;
  const options = [
    { id: "", label: otherwise ? `Default (${otherwise})` : "Default" },
    ...choices.map((id) => ({ id, label: id })),
  ];
  return (
    <div className="field">
      <span>{label}</span>
      <Picker {...{ label, value, options }} onChange={edit} />
      <small>{about}</small>
    </div>
  );
}
