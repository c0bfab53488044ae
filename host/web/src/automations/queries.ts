import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { api, body, byId, exactBody } from "../api/client";
import type { AutomationView, Occurrence } from "../api/schema";

interface Listing {
  automations: AutomationView[];
  paused: boolean;
}

export function useAutomations(): UseQueryResult<Listing> {
  return useQuery({
    queryKey: ["automations"],
    queryFn: () => exactBody<Listing>(api.GET("/api/automations", { parseAs: "text" })),
  });
}

export function useOccurrences(id: string): UseQueryResult<Occurrence[]> {
  return useQuery({
    queryKey: ["automations", id],
    queryFn: async () => (await body(api.GET("/api/automations/{id}/occurrences", byId(id)))).occurrences,
  });
}
