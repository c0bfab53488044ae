import { X } from "lucide-react";
import type { ReactNode } from "react";
import {
  Text,
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastQueue as ToastQueue,
  UNSTABLE_ToastRegion as ToastRegion,
} from "react-aria-components";
import { reveal } from "../text/reveal";
import { IconButton } from "./Button";
import { RemedyLink } from "./RemedyLink";
import type { Explained } from "./Trouble";

const queue = new ToastQueue<Explained>({ maxVisibleToasts: 2 });

export function toast(content: Explained): void {
  queue.add(content, { timeout: content.hint ? 10_000 : 5000 });
}

/** Shows a failure as a toast, for work that has no place of its own to show one. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => toast(error instanceof Error ? error : { message: String(error) }));
}

export function Toasts(): ReactNode {
  return (
    <ToastRegion queue={queue} className="toasts">
      {({ toast: it }) => (
        <Toast toast={it} className="toast">
          <ToastContent>
            <Text slot="title">{reveal(it.content.message)}</Text>{" "}
            {it.content.hint && <Text slot="description">{reveal(it.content.hint)}</Text>}{" "}
            <RemedyLink remedy={it.content.remedy} />
          </ToastContent>
          <IconButton icon={X} label="Dismiss" slot="close" />
        </Toast>
      )}
    </ToastRegion>
  );
}
