/** What the page reads. An answer is fresh until an event says otherwise. */

import { QueryClient, useQuery, type QueryKey, type UseQueryResult } from "@tanstack/react-query";
import { api, body, byId, exactBody } from "./client";
import type {
  Entries,
  Grant,
  Holder,
  ModelChoice,
  Overview,
  PluginView,
  Recorded,
  Servers,
  SkillView,
  ThreadView,
} from "./schema";

export const queries = new QueryClient({
  defaultOptions: {
    // A server on this computer answers even when the browser thinks that it is offline.
    queries: { staleTime: Infinity, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** A fetch that is under way may have been answered before the change, so it is started again too. */
export async function refresh(...keys: QueryKey[]): Promise<void> {
  await Promise.all(keys.map((queryKey) => queries.cancelQueries({ queryKey })));
  await Promise.all(keys.map((queryKey) => queries.invalidateQueries({ queryKey })));
}

export function useOverview(): UseQueryResult<Overview> {
  return useQuery({ queryKey: ["inbox"], queryFn: () => body(api.GET("/api/inbox")) });
}

export function useThread(id: string | undefined): UseQueryResult<ThreadView> {
  return useQuery({
    queryKey: ["thread", id],
    queryFn: () => exactBody<ThreadView>(api.GET("/api/threads/{id}", { ...byId(id ?? ""), parseAs: "text" })),
    enabled: id !== undefined,
    structuralSharing: false,
    refetchOnMount: "always",
  });
}

/** A thread's whole journal. It only grows, so each fetch asks for what follows the last. */
export function useEntries(id: string): UseQueryResult<Recorded[]> {
  const queryKey = ["entries", id];
  async function queryFn({ signal }: { signal: AbortSignal }): Promise<Recorded[]> {
    let known = queries.getQueryData<Recorded[]>(queryKey) ?? [];
    for (;;) {
      const params = { path: { id }, query: { after: known.at(-1)?.seq } };
      const page = await exactBody<Entries>(api.GET("/api/threads/{id}/entries", { params, signal, parseAs: "text" }));
      if (page.entries.length > 0) known = known.concat(page.entries);
      if (!page.next) return known;
    }
  }
  return useQuery({ queryKey, queryFn, structuralSharing: false, refetchOnMount: "always" });
}

/** No event tells of a model, so it looks again while there is no default. It spares a provider that has answered. */
export function useModels(): UseQueryResult<ModelChoice> {
  return useQuery({
    queryKey: ["models"],
    queryFn: () => body(api.GET("/api/models")),
    staleTime: 60_000,
    refetchInterval: ({ state }) =>
      !state.data || state.data.default ? false : state.data.models.length > 0 ? 30_000 : 3000,
  });
}

/** For what the server reads from files that the user may have changed elsewhere. It looks at them when it is asked. */
export const ON_DISK = { refetchOnMount: "always", refetchOnWindowFocus: "always" } as const;

export function useSkills(when?: typeof ON_DISK): UseQueryResult<SkillView[]> {
  return useQuery({ queryKey: ["skills"], queryFn: async () => (await body(api.GET("/api/skills"))).skills, ...when });
}

export function useServers(when?: typeof ON_DISK): UseQueryResult<Servers> {
  return useQuery({ queryKey: ["servers"], queryFn: () => body(api.GET("/api/mcp-servers")), ...when });
}

export function useGrants(): UseQueryResult<Grant[]> {
  return useQuery({ queryKey: ["grants"], queryFn: async () => (await body(api.GET("/api/grants"))).grants });
}

export function usePlugins(): UseQueryResult<PluginView[]> {
  return useQuery({ queryKey: ["plugins"], queryFn: async () => (await body(api.GET("/api/plugins"))).plugins });
}

export async function fetchHolders(): Promise<Holder[]> {
  return (await body(api.GET("/api/access"))).holders;
}

export function useAccess(): UseQueryResult<Holder[]> {
  return useQuery({ queryKey: ["access"], queryFn: fetchHolders });
}
