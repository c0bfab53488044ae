/** The addresses of the pages for one skill and one MCP server. */

export function skillPath(id: string): string {
  return `/settings/skills/${encodeURIComponent(id)}`;
}

export function serverPath(id: string): string {
  return `/settings/mcp/${encodeURIComponent(id)}`;
}

/** A skill is named by its folder, and the router leaves characters such as `#` and `&` encoded. */
export function isItem(id: string, item: string): boolean {
  return decodeURI(encodeURIComponent(id)) === item;
}
