import type { ReactNode } from "react";
import { Button } from "./Button";
import { closeDialog } from "./Dialog";
import { Trouble, type Explained } from "./Trouble";

interface Props {
  verb: string;
  /** `false` leaves that button out. */
  cancel?: string | false;
  onCancel?: () => void;
  /** A button for another way on, such as past a refusal. */
  otherwise?: ReactNode;
  work: { mutate: () => void; isPending: boolean; error: Explained | null };
  isDisabled?: boolean;
  /** What the user should read just before the button. */
  foot?: ReactNode;
  children: ReactNode;
}

/** The body of a dialog with several fields. Its button comes after them all, so none is agreed to unseen. */
export function Form({
  verb,
  cancel = "Cancel",
  onCancel = closeDialog,
  otherwise,
  work,
  isDisabled,
  foot,
  children,
}: Props): ReactNode {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!work.isPending && !isDisabled) work.mutate();
      }}
    >
      {children}
      {foot}
      <Trouble error={work.error} />
      <div className="buttons end">
        {cancel && <Button onPress={onCancel}>{cancel}</Button>}
        {otherwise}
        <Button type="submit" look="primary" isPending={work.isPending} isDisabled={isDisabled}>
          {verb}
        </Button>
      </div>
    </form>
  );
}
