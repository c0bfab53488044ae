import { withPageKey } from "../api/pageKey";

/** Leaves the download to the browser, so that a long thread is never held in the page. */
export function exportThread(id: string, format: "markdown" | "json"): void {
  const link = document.createElement("a");
  link.href = withPageKey(`/api/threads/${encodeURIComponent(id)}/export`, { format });
  link.download = "";
  link.click();
}
