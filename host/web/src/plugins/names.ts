/** What a plugin's parts are called outside it. */

export function toolName(plugin: string, name: string): string {
  return `${plugin}__${name}`;
}

/** The skill that is named like its plugin goes by that name alone. */
export function skillName(plugin: string, name: string): string {
  return name === plugin ? name : toolName(plugin, name);
}

export function pluginOf(name: string): string {
  return name.split("__")[0] ?? name;
}

/** The address of a plugin's page, from its id or that of one of its skills. */
export function pluginPath(id: string): string {
  return `/settings/plugins/${pluginOf(id)}`;
}
