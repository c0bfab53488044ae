import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

/** From one item's page to its section's list. */
export function WayBack({ section, children }: { section: string; children: string }): ReactNode {
  return (
    <Link href={`/settings/${section}`} className="way-back">
      <ChevronLeft /> {children}
    </Link>
  );
}
