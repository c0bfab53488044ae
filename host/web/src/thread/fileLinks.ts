import type { FileLink } from "../text/Markdown";
import { isImage, urlOf, type Artifact } from "./artifacts";

/** Returns the file that a link names, if it names one. Of the files `made`, the last with that path is meant. */
function linkedFile(href: string, made: Artifact[], folder = "/"): Artifact | undefined {
  const written = href.replace(/^(file|sandbox):(\/\/)?/, "");
  const base = `file://${folder.split("/").map(encodeURIComponent).join("/")}`;
  // Code that starts with a slash may be a regular expression, which is often no valid URL.
  if (/^($|#|\/\/|[a-z][a-z\d+.-]*:)/i.test(written) || !URL.canParse(written, base)) return undefined;
  const { pathname } = new URL(written, base);
  // A name may hold a percent sign that escapes nothing.
  const path = pathname.replace(/(%[\da-f]{2})+/gi, (escaped) => new URLSearchParams(`a=${escaped}`).get("a") ?? "");
  const tail = written.startsWith("/") ? path : `/${path.slice(folder.length)}`;
  const file = made.findLast((it) => it.path === path) ?? made.findLast((it) => `/${it.path}`.endsWith(tail));
  return file ?? (/\.\w+$/.test(path) ? { path } : undefined);
}

/** Returns what makes the links of a text lead to files. `folder` is where a relative link starts. */
export function fileLinks(
  thread: string,
  made: Artifact[],
  open: (file: Artifact) => void,
  folder?: string,
): (href: string) => FileLink | undefined {
  return (href) => {
    const file = linkedFile(href, made, folder);
    if (!file) return undefined;
    const picture = isImage(file) ? urlOf(thread, file, "download") : undefined;
    return { path: file.path, isMade: file.seq !== undefined, picture, open: () => open(file) };
  };
}
