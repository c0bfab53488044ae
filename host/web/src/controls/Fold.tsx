import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";

/** A long list unmounts what scrolls away, so the folds' open state is kept outside them. */
const useFolds = create<Record<string, boolean>>(() => ({}));

export function unfold(id: string): void {
  useFolds.setState({ [id]: true });
}

interface Props {
  id: string;
  className: string;
  summary: ReactNode;
  /** This state applies until the reader opens or closes the fold. */
  isOpenUnasked?: boolean;
  children: ReactNode;
}

/** A fold renders its children only while it is open. */
export function Fold({ id, className, summary, isOpenUnasked = false, children }: Props): ReactNode {
  const isOpen = useFolds((folds) => folds[id] ?? isOpenUnasked);
  return (
    <div className={`fold ${className}`}>
      <button type="button" aria-expanded={isOpen} onClick={() => useFolds.setState({ [id]: !isOpen })}>
        {summary}
        <ChevronRight className="chevron" />
      </button>
      {isOpen && <div className="fold-body">{children}</div>}
    </div>
  );
}
