import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { api, body, byId, exactBody } from "../api/client";
import type { AutomationList, Occurrence } from "../api/schema";

export function useAutomations(): UseQueryResult<AutomationList> {
  return useQuery({
    queryKey: ["automations"],
    queryFn: () => exactBody<AutomationList>(api.GET("/api/automations", { parseAs: "text" })),
    structuralSharing: false,
  });
}

export function useOccurrences(id: string): UseQueryResult<Occurrence[]> {
  return useQuery({
    queryKey: ["automations", id],
    queryFn: async () => (await body(api.GET("/api/automations/{id}/occurrences", byId(id)))).occurrences,
  });
}
