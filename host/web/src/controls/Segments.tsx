import type { ReactNode } from "react";
import { ToggleButton, ToggleButtonGroup } from "react-aria-components";

interface Props<T> {
  label: string;
  value: T;
  options: { id: T; label: string }[];
  onChange: (value: T) => void;
}

/** Offers a choice among a few options, which are all visible. */
export function Segments<T extends string>({ label, value, options, onChange }: Props<T>): ReactNode {
  return (
    <ToggleButtonGroup aria-label={label} className="segments" selectedKeys={[value]} disallowEmptySelection>
      {options.map(({ id, label: text }) => (
        <ToggleButton key={id} id={id} onPress={() => id !== value && onChange(id)}>
          {text}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
