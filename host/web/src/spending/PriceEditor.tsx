import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import type { PriceRow } from "../api/schema";
import { Button } from "../controls/Button";
import { Dialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Line } from "../controls/Line";
import { reveal } from "../text/reveal";

export const COLUMNS = [
  { key: "input", label: "Input" },
  { key: "output", label: "Output" },
  { key: "cache_read", label: "Cache read" },
  { key: "cache_write", label: "Cache write" },
  { key: "window", label: "Window" },
] as const;

type Key = (typeof COLUMNS)[number]["key"];

interface Props {
  /** The row is absent when a model is being added. */
  row?: PriceRow;
  /** A new row's model field starts with this name. If the field names one of `rows`, the form shows its prices. */
  name?: string;
  rows?: PriceRow[] | undefined;
}

export function PriceEditor({ row, name = "", rows }: Props): ReactNode {
  const [model, setModel] = useState(row?.model ?? name);
  const known = row ?? rows?.find((it) => it.model === model.trim());
  const [typed, setTyped] = useState<Partial<Record<Key, string>>>({});
  const textOf = (key: Key): string => typed[key] ?? String(known?.[key] ?? "");
  const close = useClose();
  const finish = (): Promise<void> => refresh(["prices"], ["settings"]).then(close);
  const save = useMutation({
    mutationFn: () => {
      const amounts = COLUMNS.map(({ key }) => [key, textOf(key) === "" ? null : Number(textOf(key))] as const);
      return api.PUT("/api/prices", { body: { model: model.trim(), ...Object.fromEntries(amounts) } }).then(finish);
    },
  });
  const reset = useMutation({
    mutationFn: () => api.DELETE("/api/prices", { params: { query: { model } } }).then(finish),
  });
  const field = (key: Key, label: string, about?: string): ReactNode => (
    <Line
      key={key}
      {...{ label, about }}
      type="number"
      autoFocus={row && key === "input"}
      min={key === "window" ? 1 : 0}
      step={key === "window" ? 1 : "any"}
      value={textOf(key)}
      onChange={(text) => setTyped({ ...typed, [key]: text })}
    />
  );
  return (
    <Dialog title={row ? reveal(row.model) : "Add a model"} size="medium">
      <Form
        verb="Save"
        work={{ ...save, error: save.error ?? reset.error }}
        otherwise={
          row?.edited && (
            <Button isPending={reset.isPending} onPress={() => reset.mutate()}>
              Reset
            </Button>
          )
        }
      >
        {!row && <Line label="Model" about="As provider:model." autoFocus required value={model} onChange={setModel} />}
        {!row && known && <p role="status">That model is in the table already, so these are its figures.</p>}
        <fieldset className="amounts">
          <legend>Dollars for a million tokens</legend>
          {COLUMNS.filter(({ key }) => key !== "window").map(({ key, label }) => field(key, label))}
        </fieldset>
        {field("window", "Context window", "In tokens.")}
        <p className="faint small">
          An empty field takes the figure that came with Calzone, if there is one.
          {row?.edited && " Reset goes back to those, and removes a model that you added."}
        </p>
      </Form>
    </Dialog>
  );
}
