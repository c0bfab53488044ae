import { Check, ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ListBox, ListBoxItem, Popover, Select, SelectValue } from "react-aria-components";

interface Props<T> {
  label: string;
  value: T;
  options: { id: T; label: string }[];
  onChange: (value: T) => void;
  look?: "plain" | "quiet";
  isDisabled?: boolean;
}

export function Picker<T extends string>({ label, value, options, onChange, look, isDisabled }: Props<T>): ReactNode {
  return (
    <Select
      aria-label={label}
      className="picker"
      value={value}
      onChange={(id) => onChange(id as T)}
      isDisabled={isDisabled}
    >
      <Button className={`button ${look ?? "plain"}`}>
        <SelectValue>{({ selectedText }) => selectedText}</SelectValue>
        <ChevronDown />
      </Button>
      <Popover className="popover">
        <ListBox className="options" items={options}>
          {(option) => (
            <ListBoxItem className="option" textValue={option.label}>
              <span>{option.label}</span>
              <Check className="tick" />
            </ListBoxItem>
          )}
        </ListBox>
      </Popover>
    </Select>
  );
}
