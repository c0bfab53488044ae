import { useEffect, useState } from "react";

/** Takes files that are dropped anywhere on the page, and returns whether any are being dragged over it. */
export function useDroppedFiles(take: (files: File[]) => void): boolean {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const done = new AbortController();
    function on(name: "dragenter" | "dragleave" | "dragover" | "drop", act?: (files: FileList) => void): void {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        // Otherwise the browser would leave the page and open the file.
        event.preventDefault();
        if (!document.querySelector(".modal")) act?.(event.dataTransfer.files);
      };
      addEventListener(name, listener, done);
    }
    on("dragenter", () => setDepth((it) => it + 1));
    on("dragleave", () => setDepth((it) => Math.max(0, it - 1)));
    on("dragover");
    on("drop", (files) => {
      setDepth(0);
      take([...files]);
    });
    return () => done.abort();
  }, [take]);
  return depth > 0;
}
