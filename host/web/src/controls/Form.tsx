import type { ComponentProps, ReactNode } from "react";
import { Button } from "./Button";
import { closeDialog } from "./Dialog";
import { Trouble, type Explained } from "./Trouble";

type BareProps = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => unknown };

/** Renders a form that calls `onSubmit` instead of loading a page. */
export function BareForm({ onSubmit, ...rest }: BareProps): ReactNode {
  return (
    <form
      className="stack"
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        // React would pass the event on to the form of a dialog below this one.
        event.stopPropagation();
        onSubmit();
      }}
    />
  );
}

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
    <BareForm onSubmit={() => !work.isPending && !isDisabled && work.mutate()}>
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
    </BareForm>
  );
}
