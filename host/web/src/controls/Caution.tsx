import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

export function Caution({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="caution" role="status">
      <TriangleAlert />
      <p>{children}</p>
    </div>
  );
}
