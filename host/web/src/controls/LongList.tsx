import type { HTMLAttributes, ReactNode } from "react";
import { Portioned } from "./Portioned";

interface Props<T> extends Omit<HTMLAttributes<HTMLUListElement>, "children"> {
  items: T[];
  first: number;
  noun: string;
  /** This text is the only row while there are no items. */
  empty?: string;
  children: (item: T, index: number) => ReactNode;
}

/** Lists the first items, with a button for more. */
export function LongList<T>({ items, first, noun, empty, children, ...list }: Props<T>): ReactNode {
  return (
    <Portioned total={items.length} first={first} noun={noun}>
      {(shown) => (
        <ul className="entries tight" {...list}>
          {items.slice(0, shown).map(children)}
          {items.length === 0 && empty && <li className="faint">{empty}</li>}
        </ul>
      )}
    </Portioned>
  );
}
