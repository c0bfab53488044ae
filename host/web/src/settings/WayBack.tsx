import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

/** Links from one item's page back to its section's list. */
export function WayBack({ section, children }: { section: string; children: string }): ReactNode {
  return (
    <Link href={`/settings/${section}`} className="way-back">
      <ChevronLeft /> {children}
    </Link>
  );
}
