import type { ReactNode } from "react";
import { useModels } from "../api/queries";
import { Picker } from "../controls/Picker";

interface Props {
  /** Absent for the server's default. */
  model: string | null | undefined;
  onChange: (model: string) => void;
  isDisabled?: boolean;
}

export function ModelPicker({ model, onChange, isDisabled }: Props): ReactNode {
  const { data } = useModels();
  const value = model ?? data?.default ?? "";
  const ids = [...new Set([value, data?.default ?? "", ...(data?.models ?? [])])].filter(Boolean);
  const options = ids.sort().map((id) => ({ id, label: id }));
  if (!value) options.unshift({ id: "", label: data && ids.length === 0 ? "No model yet" : "Choose a model" });
  return (
    <span className="grow">
      <Picker
        label="Model"
        look="quiet"
        {...{ value, options }}
        onChange={(id) => id && onChange(id)}
        isDisabled={isDisabled === true || ids.length === 0}
      />
    </span>
  );
}
