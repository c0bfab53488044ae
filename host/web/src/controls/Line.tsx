import { useId, type InputHTMLAttributes, type ReactNode } from "react";

interface Props extends Omit<InputHTMLAttributes<HTMLInputElement>, "onChange"> {
  label: string;
  about?: string | undefined;
  value: string;
  onChange: (value: string) => void;
}

/** Renders a field for one line that must stay as it is typed, such as a path or a host. */
export function Line({ label, about, onChange, ...rest }: Props): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        aria-describedby={about && `${id}-about`}
        spellCheck={false}
        autoCapitalize="off"
        autoComplete="off"
        {...rest}
        onChange={({ target }) => onChange(target.value)}
      />
      {about && <small id={`${id}-about`}>{about}</small>}
    </div>
  );
}
