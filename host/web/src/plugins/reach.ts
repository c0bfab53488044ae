/** This module holds the draft of a plugin's access, and the requests that save it. */

import { api, body, byId } from "../api/client";
import type { Access, Grant, Inspection, PluginView, ServerView } from "../api/schema";
import { toolName } from "./names";

export interface GivenFolder {
  slot?: string | undefined;
  /** The grant is absent for a folder that has just been picked. */
  grant?: string | undefined;
  path: string;
  access: Access;
}

export interface ReachDraft {
  folders: GivenFolder[];
  hosts: string[];
  /** This is the text typed for hosts other than those that can be ticked. */
  otherHosts: string;
  tools: string[];
  skills: string[];
  secrets: string[];
  model: boolean;
  memories: Access | null;
  attachments: boolean;
}

/** Lists the tools and skills that a plugin can be given. Private tools are never among them. */
export function callable(plugins: PluginView[], servers: ServerView[] = []): { tools: string[]; skills: string[] } {
  const open = ({ id, contents }: PluginView): string[] =>
    (contents.tools ?? []).filter((it) => !it.private).map(({ name }) => toolName(id, name));
  const served = servers.flatMap(({ id, tools }) => [toolName(id, "*"), ...tools]);
  return { tools: [...plugins.flatMap(open), ...served], skills: plugins.flatMap(({ skills }) => skills) };
}

/** A new plugin starts with no folder, host, memories or attachments. The user gives those one by one. */
export function initialReach({ manifest }: Inspection, plugins: PluginView[]): ReachDraft {
  const there = callable(plugins);
  return {
    folders: [],
    hosts: [],
    otherHosts: "",
    tools: manifest?.tools?.filter((it) => there.tools.includes(it)) ?? [],
    skills: manifest?.skills?.filter((it) => there.skills.includes(it)) ?? [],
    secrets: [],
    model: manifest?.model ?? false,
    memories: null,
    attachments: false,
  };
}

export function currentReach({ reach, manifest }: PluginView, grants: Grant[]): ReachDraft {
  const { hosts = [], secrets = [], slots = {}, tools, skills, model, memories = null, attachments = false } = reach;
  const folders = grants.flatMap(({ name: grant, path }): GivenFolder[] => {
    const access = Object.hasOwn(reach.folders, grant) ? reach.folders[grant] : undefined;
    if (!access) return [];
    // An update may have dropped a slot.
    const bound = Object.keys(manifest?.folders ?? {}).filter((slot) => slots[slot] === grant);
    if (bound.length === 0) return [{ grant, path, access }];
    return bound.map((slot) => ({
      slot,
      grant,
      path,
      access: manifest?.folders?.[slot]?.access === "read" ? "read" : access,
    }));
  });
  return { folders, hosts, otherHosts: "", tools, skills, secrets, model, memories, attachments };
}

function hostsOf({ hosts, otherHosts }: ReachDraft): string[] {
  return [...hosts, ...otherHosts.split(/[\s,]+/).filter(Boolean)];
}

export function canSendFilesOut(draft: ReachDraft): boolean {
  return (draft.folders.length > 0 || draft.memories !== null || draft.attachments) && hostsOf(draft).length > 0;
}

export function isSameFolder(one: GivenFolder, other: GivenFolder): boolean {
  return one.path === other.path && one.grant === other.grant;
}

/**
 * Saves a draft. It revokes before it adds folders, so a failure midway leaves the plugin with less, and a retry is
 * harmless. `done` is called after each step that succeeds.
 */
export async function give(id: string, draft: ReachDraft, done: (step: string) => void): Promise<void> {
  const own = (await body(api.GET("/api/grants"))).grants.filter(({ to }) => to === id);
  const ownOf = ({ grant, path }: GivenFolder): Grant | undefined =>
    own.find((it) => (grant === undefined ? it.path === path : it.name === grant));
  // Slots that share a folder share its access, and the last one sets it.
  const all = draft.folders.toSorted((a, b) => a.access.localeCompare(b.access));
  const granted = all.flatMap((it) => (it.grant === undefined ? [] : [{ ...it, grant: it.grant }]));
  const folders = Object.fromEntries(
    granted.map((it) => [it.grant, ownOf(it)?.access === "read" ? "read" : it.access] as const),
  );
  const slots = Object.fromEntries(granted.flatMap(({ slot, grant }) => (slot ? [[slot, grant] as const] : [])));
  const { tools, skills, secrets, model, memories, attachments } = draft;
  await api.PUT("/api/plugins/{id}/reach", {
    ...byId(id),
    body: { folders, slots, hosts: hostsOf(draft), tools, skills, secrets, model, memories, attachments },
  });
  done(granted.length < all.length ? "All but its new folders is given." : "Its access is saved.");
  for (const { name } of own.filter((grant) => !all.some((it) => ownOf(it) === grant)))
    await api.DELETE("/api/grants/{name}", { params: { path: { name } } });
  for (const folder of all.filter((it) => it.grant === undefined || ownOf(it))) {
    const { path, access, slot } = folder;
    await api.POST("/api/grants", { body: { path, access, slot, to: id, ask: ownOf(folder)?.ask } });
    if (folder.grant === undefined) done(`It has the folder ${path}.`);
  }
}
