import type { ReactNode } from "react";
import { Button } from "./Button";
import { Trouble, type Explained } from "./Trouble";

interface Props {
  work: { isPending: boolean; error: Explained | null; reset: () => void };
  isChanged: boolean;
  discard: () => void;
  /** Beside the buttons. */
  children?: ReactNode;
}

/** The end of a form that stands on a page. */
export function SaveButtons({ work, isChanged, discard, children }: Props): ReactNode {
  return (
    <>
      <Trouble error={work.error} />
      <div className="buttons">
        <Button type="submit" look="primary" isDisabled={!isChanged} isPending={work.isPending}>
          Save
        </Button>
        {isChanged && (
          <Button
            onPress={() => {
              discard();
              work.reset();
            }}
          >
            Discard
          </Button>
        )}
        {children}
      </div>
    </>
  );
}
