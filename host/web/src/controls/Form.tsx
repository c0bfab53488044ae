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
  /** This labels the Cancel button, and `false` leaves it out. */
  cancel?: string | false;
  onCancel?: () => void;
  /** This is an extra button for another way forward, such as overriding a refusal. */
  otherwise?: ReactNode;
  work: { mutate: () => void; isPending: boolean; error: Explained | null };
  isDisabled?: boolean;
  /** The user reads this just before the buttons. */
  foot?: ReactNode;
  children: ReactNode;
}

/** Renders a dialog's form. Its button comes after every field, so that none is agreed to unseen. */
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
