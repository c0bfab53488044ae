import { refresh } from "../api/queries";
import { forgetPickedModel } from "../compose/pickedModel";
import { changeSettings } from "../settings/useSettings";

export async function setDefaultModel(model: string | null): Promise<void> {
  await changeSettings({ model });
  // It would hide the new default from the next task.
  forgetPickedModel();
  await refresh(["models"]);
}
