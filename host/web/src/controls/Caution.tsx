import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

/** What the user should know before going on. */
export function Caution({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="caution" role="status">
      <TriangleAlert />
      <p>{children}</p>
    </div>
  );
}
