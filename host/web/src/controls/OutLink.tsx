import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { reveal } from "../text/reveal";

/** Links to a page that an MCP server chose. The whole address is shown, and only the user opens it. */
export function OutLink({ url, children }: { url: string; children: string }): ReactNode {
  const host = /^https?:/i.test(url) && URL.canParse(url) ? new URL(url).host : undefined;
  return (
    <>
      <code className="address">{reveal(url)}</code>
      {host && (
        <div className="buttons">
          <a className="button plain" href={url} target="_blank" rel="noopener noreferrer">
            <ExternalLink /> {children}
          </a>
          <span className="faint small plain-text">
            on <strong>{host}</strong>, in a new tab
          </span>
        </div>
      )}
    </>
  );
}
