import { useId, type ReactNode, type TextareaHTMLAttributes } from "react";

interface Props extends Omit<TextareaHTMLAttributes<HTMLTextAreaElement>, "onChange"> {
  label: string;
  about?: string | undefined;
  /** Set this if the field holds a file or a config, and not prose. */
  isCode?: boolean;
  value: string;
  onChange: (value: string) => void;
}

export function Lines({ label, about, isCode, rows = 2, onChange, ...rest }: Props): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea
        id={id}
        aria-describedby={about && `${id}-about`}
        {...(isCode && { className: "source", spellCheck: false, autoCapitalize: "off", autoComplete: "off" })}
        rows={rows}
        style={{ minHeight: `calc(${rows}lh + 12px)` }}
        {...rest}
        onChange={({ target }) => onChange(target.value)}
      />
      {about && <small id={`${id}-about`}>{about}</small>}
    </div>
  );
}
