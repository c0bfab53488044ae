import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { create } from "zustand";
import { IconButton } from "./Button";

const useOpenDialog = create<{ dialog: ReactNode }>(() => ({ dialog: null }));

/** One dialog is open at a time. It outlives whatever opened it, such as a row that scrolls away. */
export function openDialog(dialog: ReactNode): void {
  useOpenDialog.setState({ dialog });
}

export function closeDialog(): void {
  openDialog(null);
}

export function OpenDialog(): ReactNode {
  return useOpenDialog().dialog;
}

export function Overlay({ kind, children }: { kind: string; children: ReactNode }): ReactNode {
  return (
    <ModalOverlay className="backdrop" isOpen isDismissable onOpenChange={closeDialog}>
      <Modal className={`modal ${kind}`}>{children}</Modal>
    </ModalOverlay>
  );
}

interface Props {
  title: string;
  size?: "small" | "medium" | "large";
  /** Beside the title. */
  tools?: ReactNode;
  children: ReactNode;
}

export function Dialog({ title, size = "small", tools, children }: Props): ReactNode {
  return (
    <Overlay kind={size}>
      <AriaDialog className="dialog">
        <div className="dialog-head">
          <Heading slot="title">{title}</Heading>
          {tools}
          <IconButton icon={X} label="Close" slot="close" />
        </div>
        {children}
      </AriaDialog>
    </Overlay>
  );
}
