import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { api, body } from "../api/client";
import { queries } from "../api/queries";
import type { NewSettings, Settings } from "../api/schema";

export function useSettings(): UseQueryResult<Settings> {
  return useQuery({ queryKey: ["settings"], queryFn: () => body(api.GET("/api/settings")), refetchOnMount: "always" });
}

export async function changeSettings(change: NewSettings): Promise<void> {
  const settings = await body(api.PATCH("/api/settings", { body: change }));
  queries.setQueryData(["settings"], settings);
}
