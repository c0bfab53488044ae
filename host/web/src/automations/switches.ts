import { api, byId } from "../api/client";
import { refresh } from "../api/queries";
import { attempt } from "../controls/toast";

export function setEnabled(id: string, enabled: boolean): void {
  const change = api.PUT("/api/automations/{id}/switch", { ...byId(id), body: { enabled } });
  attempt(change.then(() => refresh(["automations"])));
}

export function setPaused(paused: boolean): void {
  attempt(api.PUT("/api/automation-pause", { body: { paused } }).then(() => refresh(["automations"])));
}
