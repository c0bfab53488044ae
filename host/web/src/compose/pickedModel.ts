/** This browser remembers the model that it starts tasks with, if that is not the default. */

import { useModels } from "../api/queries";
import { store, useStored } from "../stored";

interface Picked {
  model: string;
  wasListed: boolean;
}

const KEY = "picked-model";

export function forgetPickedModel(): void {
  store(KEY, undefined);
}

/** A picked model is dropped once its provider stops listing it. A name that the user typed stays. */
export function usePickedModel(): [string | undefined, (model: string | null) => void] {
  const [picked, setPicked] = useStored<Picked>(KEY);
  const listed = useModels().data?.models;
  const isGone = picked?.wasListed && listed && !listed.includes(picked.model);
  return [
    isGone ? undefined : picked?.model,
    (model) => setPicked(model === null ? undefined : { model, wasListed: listed?.includes(model) ?? false }),
  ];
}
