import { useMemo, useState, type ReactNode } from "react";
import { parseJson } from "../api/json";
import { Segments } from "../controls/Segments";
import { Trouble } from "../controls/Trouble";
import { Members } from "./Field";
import { fits, shapeOf } from "./shape";
import "./forms.css";

/** A value is edited either in the form or as text, which may not be valid JSON yet. */
export type Editing = { value: unknown } | { json: string };

/** Returns the edited value, or throws an error that can be shown to the user. */
export function valueOf(editing: Editing): unknown {
  try {
    return "json" in editing ? parseJson(editing.json) : editing.value;
  } catch (error) {
    throw new Error(`That is not JSON: ${error instanceof Error ? error.message : ""}. Fix it and try again.`, {
      cause: error,
    });
  }
}

interface Props {
  title: string;
  schema: unknown;
  editing: Editing;
  onChange: (editing: Editing) => void;
}

const VIEWS = [
  { id: "form", label: "Form" },
  { id: "json", label: "JSON" },
];

/** Renders the fields for a schema's value. The caller must put them inside a form. */
export function SchemaForm({ title, schema, editing, onChange }: Props): ReactNode {
  const shape = useMemo(() => shapeOf(schema), [schema]);
  const [error, setError] = useState<Error>();
  const isForm = "value" in editing && shape.kind === "record" && fits(shape, editing.value);
  const json = "json" in editing ? editing.json : JSON.stringify(editing.value, null, 2);

  function view(id: string): void {
    try {
      onChange(id === "json" ? { json } : { value: valueOf(editing) });
      setError(undefined);
    } catch (thrown) {
      setError(thrown as Error);
    }
  }

  return (
    <div className="stack schema-form">
      <div className="buttons">
        <h3 className="grow">{title}</h3>
        {shape.kind === "record" && (
          <Segments label="Edit as" value={isForm ? "form" : "json"} options={VIEWS} onChange={view} />
        )}
      </div>
      {isForm ? (
        <Members shape={shape} value={editing.value} isRequired onChange={(value) => onChange({ value })} />
      ) : (
        <div className="field">
          <textarea
            aria-label={`${title} as JSON`}
            rows={10}
            spellCheck={false}
            value={json}
            onChange={({ target }) => onChange({ json: target.value })}
          />
        </div>
      )}
      <Trouble error={error} />
    </div>
  );
}
