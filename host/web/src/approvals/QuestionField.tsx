import { useId, type ReactNode } from "react";
import { textOf } from "../api/json";
import { Tick } from "../controls/Tick";
import { reveal } from "../text/reveal";
import type { Entered, Question } from "./questions";

interface Props {
  question: Question;
  entered: Entered;
  onChange: (entered: Entered) => void;
}

function Title({ question: { title, isRequired } }: Pick<Props, "question">): ReactNode {
  return (
    <>
      {reveal(title)} {isRequired && <span className="faint">(required)</span>}
    </>
  );
}

function Several({ question, entered, onChange }: Props): ReactNode {
  const { about, options, least, most } = question;
  const chosen = Array.isArray(entered) ? entered : [];
  const bounds = [least && `at least ${least}`, most && `at most ${most}`].filter(Boolean).join(" and ");
  return (
    <fieldset className="field">
      <legend>
        <Title question={question} />
      </legend>
      {about && <small>{reveal(about)}</small>}
      {options.map(({ title }, at) => (
        <Tick
          key={at}
          isOn={chosen.includes(at)}
          isDisabled={chosen.length === most && !chosen.includes(at)}
          onChange={(isOn) => onChange(isOn ? [...chosen, at].sort((a, b) => a - b) : chosen.filter((it) => it !== at))}
        >
          {reveal(title)}
        </Tick>
      ))}
      {bounds && <small>Choose {bounds}.</small>}
    </fieldset>
  );
}

export function QuestionField(props: Props): ReactNode {
  const { question, entered, onChange } = props;
  const { kind, title, about, options, least, most, preset, isRequired } = question;
  const id = useId();
  const note = about && <small id={`${id}-about`}>{reveal(about)}</small>;
  if (kind === "several") return <Several {...props} />;
  if (kind === "flag") {
    return (
      <div className="field">
        <div>
          <Tick isOn={entered === true} onChange={onChange}>
            {reveal(title)}
          </Tick>
        </div>
        {note}
      </div>
    );
  }
  const shared = { id, required: isRequired, "aria-describedby": about ? `${id}-about` : undefined };
  const control =
    kind === "number" || kind === "integer"
      ? { type: "number", min: least, max: most, step: kind === "number" ? "any" : 1 }
      : { type: kind, minLength: least, maxLength: most, step: kind === "datetime-local" ? "any" : undefined };
  return (
    <div className="field">
      <label htmlFor={id}>
        <Title question={question} />
      </label>
      {kind === "one" ? (
        <select
          {...shared}
          value={String(entered)}
          onChange={({ target }) => onChange(target.value ? [Number(target.value)] : [])}
        >
          {!options.some(({ value }) => value === preset) && <option value="">Not set</option>}
          {options.map((it, at) => (
            <option key={at} value={at}>
              {reveal(it.title)}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          {...control}
          autoComplete="off"
          placeholder={kind === "text" ? undefined : textOf(preset)}
          value={String(entered)}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
      {note}
    </div>
  );
}
