import type { ReactNode } from "react";

/** Lists values by name, and leaves out the empty ones. */
export function Properties({ className, of }: { className: string; of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className={`properties ${className}`}>
      {Object.entries(of).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
