/** Each of these controls edits a single value, and reports `undefined` if the value is left out. */

import { useState, type ReactNode } from "react";
import { isNumber, parseJson, textOf } from "../api/json";
import { useGrants } from "../api/queries";
import { reveal } from "../text/reveal";
import type { Shape } from "./shape";

export interface InputProps {
  id: string;
  name: string;
  shape: Shape;
  value: unknown;
  isRequired: boolean;
  onChange: (value: unknown) => void;
}

const PROSE = /(content|text|body|prompt|message|description|code|query|_string)$/i;
const LINE_CHARS = 80;

function common({ id, shape, value, isRequired }: InputProps): Record<string, string | boolean | undefined> {
  return { id, required: isRequired && value === undefined, "aria-describedby": shape.about && `${id}-about` };
}

function placeholder({ preset }: Shape): string {
  return preset === null ? "" : reveal(textOf(preset));
}

export function TextInput(props: InputProps): ReactNode {
  const { id, name, shape, value, isRequired, onChange } = props;
  const text = typeof value === "string" ? value : "";
  // The control is chosen only once, because replacing it would lose the focus.
  const [startedLong] = useState(PROSE.test(name) || text.length > LINE_CHARS);
  const grants = useGrants().data;
  const change = (next: string): void => onChange(next === "" && !isRequired ? undefined : next);
  const shared = {
    ...common(props),
    value: text,
    placeholder: placeholder(shape),
    spellCheck: false,
    autoCapitalize: "off",
  };
  if (startedLong || /[\r\n]/.test(text)) {
    // A text area knows only \n, and would rewrite every line of a file from Windows.
    const lineEnd = text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n";
    const rows = Math.min(16, text.split("\n", 16).length + 1);
    return (
      <textarea
        {...shared}
        value={text.replaceAll("\r\n", "\n")}
        rows={rows}
        onChange={({ target }) => change(target.value.replaceAll("\n", lineEnd))}
      />
    );
  }
  const isFolder = /folder|directory|^path$/i.test(name);
  return (
    <>
      <input
        {...shared}
        list={isFolder ? `${id}-folders` : undefined}
        onChange={({ target }) => change(target.value)}
      />
      {isFolder && (
        <datalist id={`${id}-folders`}>
          {grants?.map((it) => (
            <option key={it.name} value={`/local/${it.name}`} />
          ))}
        </datalist>
      )}
    </>
  );
}

export function ChoiceInput(props: InputProps & { options: unknown[] }): ReactNode {
  const { shape, value, options, onChange } = props;
  const name = (option: unknown): string =>
    option === true ? "Yes" : option === false ? "No" : reveal(textOf(option));
  return (
    <select
      {...common(props)}
      value={options.includes(value) ? options.indexOf(value) : ""}
      onChange={({ target }) => onChange(target.value === "" ? undefined : options[Number(target.value)])}
    >
      <option value="">{placeholder(shape) ? `Default (${name(shape.preset)})` : "Not set"}</option>
      {options.map((option, index) => (
        <option key={index} value={index}>
          {name(option)}
        </option>
      ))}
    </select>
  );
}

/** Edits a number or any JSON. While its text doesn't parse, the form can't be sent. */
export function ParsedInput(props: InputProps): ReactNode {
  const { shape, value, onChange } = props;
  const written = value === undefined ? "" : JSON.stringify(value, null, 2);
  const [typed, setTyped] = useState({ text: written, means: written, problem: "" });
  const { text, problem } = typed.means === written ? typed : { text: written, problem: "" };

  function change(next: string): void {
    try {
      const parsed = next.trim() === "" ? undefined : parseJson(next);
      if (shape.kind === "number" && parsed !== undefined && !isNumber(parsed)) throw new TypeError();
      setTyped({ text: next, means: parsed === undefined ? "" : JSON.stringify(parsed, null, 2), problem: "" });
      onChange(parsed);
    } catch (error) {
      const why = shape.kind === "number" ? "Write a number, such as 12 or 0.5." : `This is not JSON. ${String(error)}`;
      setTyped({ text: next, means: written, problem: why });
    }
  }

  const Control = shape.kind === "number" ? "input" : "textarea";
  return (
    <Control
      {...common(props)}
      ref={(element: HTMLInputElement | HTMLTextAreaElement | null) => element?.setCustomValidity(problem)}
      value={text}
      placeholder={placeholder(shape) || (shape.kind === "number" ? "" : "JSON")}
      spellCheck={false}
      onChange={({ target }) => change(target.value)}
    />
  );
}
