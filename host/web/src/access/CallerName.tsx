import type { ReactNode } from "react";
import { Link } from "wouter";
import { usePlugins, useServers, useSkills } from "../api/queries";
import { pluginOf, pluginPath } from "../plugins/names";
import { serverPath, skillPath } from "../settings/paths";
import { reveal } from "../text/reveal";

/** The server uses this caller id for every client of `calzone mcp serve`. */
export const CLIENT = "mcp-client";

/** Names a plugin, an MCP server or a skill, and links to its page. */
export function CallerName({ id }: { id: string }): ReactNode {
  const [plugins, servers, skills] = [usePlugins().data, useServers().data?.servers, useSkills().data];
  const named = (path: string | undefined, kind?: string): ReactNode => (
    <>
      {path ? <Link href={path}>{reveal(id)}</Link> : reveal(id)} {kind && <span className="state">{kind}</span>}
    </>
  );
  if (id === CLIENT) return named(undefined, "calzone mcp serve");
  if (plugins?.some((it) => it.id === pluginOf(id))) return named(pluginPath(id));
  if (servers?.some((it) => it.id === id)) return named(serverPath(id), "MCP server");
  return skills?.some((it) => it.id === id) ? named(skillPath(id), "Skill") : named(undefined);
}
