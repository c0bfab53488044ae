import { refresh } from "../api/queries";
import { forgetPickedModel } from "../compose/pickedModel";
import { changeSettings } from "../settings/useSettings";

export async function setDefaultModel(model: string | null): Promise<void> {
  await changeSettings({ model });
  // A model that this browser had picked would override the new default for the next task.
  forgetPickedModel();
  await refresh(["models"]);
}
