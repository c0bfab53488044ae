import { Upload } from "lucide-react";
import type { ReactNode } from "react";
import { useDroppedFiles } from "./useDroppedFiles";

/** Covers the page while files are held over it. */
export function DropTarget({ take, children }: { take: (files: File[]) => void; children: string }): ReactNode {
  return (
    useDroppedFiles(take) && (
      <div className="drop-target">
        <Upload /> {children}
      </div>
    )
  );
}
