import type { ReactNode } from "react";
import { Button } from "./Button";
import { closeDialog } from "./Dialog";
import { Trouble, type Explained } from "./Trouble";

interface Props {
  verb: string;
  cancel?: string;
  work: { mutate: () => void; isPending: boolean; error: Explained | null };
  isDisabled?: boolean;
  /** What must be in sight beside the button, however long the form is. */
  foot?: ReactNode;
  children: ReactNode;
}

/** The body of a dialog with several fields. They stay as they are when the work fails. */
export function Form({ verb, cancel = "Cancel", work, isDisabled, foot, children }: Props): ReactNode {
  return (
    <form
      className="dialog-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!work.isPending && !isDisabled) work.mutate();
      }}
    >
      <div className="stack">{children}</div>
      <div className="stack dialog-foot">
        {foot}
        <Trouble error={work.error} />
        <div className="buttons end">
          <Button onPress={closeDialog}>{cancel}</Button>
          <Button type="submit" look="primary" isPending={work.isPending} isDisabled={isDisabled}>
            {verb}
          </Button>
        </div>
      </div>
    </form>
  );
}
