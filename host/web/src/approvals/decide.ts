import { api, byId } from "../api/client";
import type { ApprovalView, Verdict } from "../api/schema";
import { store } from "../stored";

export function draftKey({ thread, id }: ApprovalView): string {
  return `draft/${thread}/approval/${id}`;
}

export async function decide(approval: ApprovalView, verdict: Verdict): Promise<void> {
  await api.POST("/api/approvals/{id}", { ...byId(approval.id), body: { ...verdict, revision: approval.revision } });
  store(draftKey(approval), undefined);
}
