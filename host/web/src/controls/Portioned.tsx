import { createContext, use, useState, type ReactNode } from "react";
import { counted } from "../format";
import { Button } from "./Button";

/** This is true around a search's hit, so that enough of a long text is shown to include the hit. */
export const ShowsMore = createContext(false);

interface Props {
  total: number;
  first: number;
  noun: string;
  children: (shown: number) => ReactNode;
}

/** Shows the start of something that may be too long to draw, says how much is left, and offers more. */
export function Portioned({ total, first, noun, children }: Props): ReactNode {
  const [shown, setShown] = useState(use(ShowsMore) ? first * 10 : first);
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
