export function skillPath(id: string): string {
  return `/settings/skills/${encodeURIComponent(id)}`;
}

export function serverPath(id: string): string {
  return `/settings/mcp/${encodeURIComponent(id)}`;
}

/** Says whether an address names this id. The router leaves characters such as `#` and `&` encoded. */
export function isItem(id: string, item: string): boolean {
  return decodeURI(encodeURIComponent(id)) === item;
}
