import { useState, type ReactNode } from "react";
import { counted } from "../format";
import { Button } from "./Button";

interface Props {
  total: number;
  first: number;
  noun: string;
  children: (shown: number) => ReactNode;
}

/** The start of something that may be too long to draw, and a plain statement of how much is left. */
export function Portioned({ total, first, noun, children }: Props): ReactNode {
  const [shown, setShown] = useState(first);
  return (
    <>
      {children(shown)}
      {total > shown && (
        <div className="more">
          <span>{counted(total - shown, `more ${noun}`)}</span>
          <Button look="quiet" onPress={() => setShown(shown * 10)}>
            {total <= shown * 10 ? "Show all" : "Show more"}
          </Button>
        </div>
      )}
    </>
  );
}
