/** This module holds the draft of an MCP server's access, and the requests that save it. */

import { api, body, byId } from "../api/client";
import { refresh } from "../api/queries";
import type { Access, Grant, Network, Openness, ServerView } from "../api/schema";

export interface Given {
  path: string;
  isFolder: boolean;
  /** The grant is absent for a file, and for a folder that is not granted yet. */
  grant?: string | undefined;
  access: Access;
}

export interface ReachDraft {
  paths: Given[];
  network: Openness | "hosts";
  /** Until the user has chosen the network, adding the first folder or file turns it off. */
  isNetworkChosen: boolean;
  /** This is the list of hosts as it was typed. */
  hosts: string;
}

/** Fetches an MCP server anew, since the cached list may be stale. Returns nothing if it has been removed. */
export async function fetchServer(id: string): Promise<ServerView | undefined> {
  return (await body(api.GET("/api/mcp-servers"))).servers.find((it) => it.id === id);
}

export function currentReach({
  reach: { folders, files, network, network_is_chosen },
  folders: real,
}: ServerView): ReachDraft {
  const named = Object.entries(folders).flatMap(([grant, access]): Given[] => {
    const path = real.find(({ name }) => name === grant)?.path;
    return path === undefined ? [] : [{ path, isFolder: true, grant, access }];
  });
  const paths = [...named, ...Object.entries(files).map(([path, access]) => ({ path, isFolder: false, access }))];
  const isNetworkChosen = network_is_chosen ?? false;
  if (typeof network === "string") return { paths, network, isNetworkChosen, hosts: "" };
  return { paths, isNetworkChosen, network: network.length > 0 ? "hosts" : "off", hosts: network.join(" ") };
}

function networkOf({ network, hosts }: ReachDraft): Network {
  return network === "hosts" ? hosts.split(/[\s,]+/).filter(Boolean) : network;
}

export function withPaths(draft: ReachDraft, paths: Given[]): ReachDraft {
  return { ...draft, paths, network: paths.length > 0 && !draft.isNetworkChosen ? "off" : draft.network };
}

export function canSendFilesOut({ paths, network }: ReachDraft): boolean {
  return paths.length > 0 && network !== "off";
}

/**
 * Saves a draft. It sets the network and revokes before it grants, so a new folder never meets the old network, and a
 * retry is harmless. `done` is called after each step that succeeds.
 */
export async function give(server: ServerView, draft: ReachDraft, done: (step: string) => void): Promise<void> {
  const { id, plugin } = server;
  const own = (await body(api.GET("/api/grants"))).grants.filter(({ to }) => to === id);
  const ownOf = ({ grant, path }: Given): Grant | undefined =>
    own.find((it) => (grant === undefined ? it.path === path : it.name === grant));
  const folders = draft.paths.filter(({ isFolder }) => isFolder);
  const isToGrant = (it: Given): boolean => it.grant === undefined || (ownOf(it)?.access ?? it.access) !== it.access;
  const kept = folders.flatMap((it) => (it.grant ? [[it.grant, isToGrant(it) ? "read" : it.access] as const] : []));
  const files = draft.paths.filter(({ isFolder }) => !isFolder).map(({ path, access }) => [path, access] as const);
  await api.PUT("/api/mcp-servers/{id}/reach", {
    ...byId(id),
    body: {
      folders: Object.fromEntries(kept),
      files: Object.fromEntries(files),
      network: draft.isNetworkChosen || draft.network === "off" ? networkOf(draft) : undefined,
    },
  });
  done(`The network and files of ${id} are saved.`);
  // If the server's plugin has the same id, the grants stay, because they serve the plugin's skills too.
  const dropped = own.filter((grant) => plugin !== id && !folders.some((it) => ownOf(it) === grant));
  for (const { name } of dropped) await api.DELETE("/api/grants/{name}", { params: { path: { name } } });
  // A grant to a server becomes part of its reach.
  for (const folder of folders.filter(isToGrant)) {
    const { path, access } = folder;
    await api.POST("/api/grants", { body: { path, access, to: id, ask: ownOf(folder)?.ask } });
    done(`${id} has the folder ${path}.`);
  }
  await refresh(["servers"], ["grants"]);
}
