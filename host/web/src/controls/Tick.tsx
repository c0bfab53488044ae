import type { ReactNode } from "react";

interface Props {
  isOn: boolean;
  onChange: (isOn: boolean) => void;
  isDisabled?: boolean;
  children: ReactNode;
}

export function Tick({ isOn, onChange, isDisabled, children }: Props): ReactNode {
  return (
    <label className="tick-box">
      <input type="checkbox" checked={isOn} disabled={isDisabled} onChange={() => onChange(!isOn)} />
      <span>{children}</span>
    </label>
  );
}
