import type { ReactNode } from "react";
import { Dialog } from "react-aria-components";
import { closeDialog, Overlay } from "./Dialog";
import { ChoiceFace, type Choice } from "./Menu";
import { SearchList } from "./SearchList";

interface Props {
  title: string;
  text: string;
  onText: (text: string) => void;
  choices: (Choice & { id: string })[];
  /** This is true while the choices are not yet those for the text. */
  isLoading?: boolean;
  /** This says why choices may be missing. */
  failure?: string | undefined;
}

export function matches(label: string, typed: string): boolean {
  return typed.split(/\s+/).every((word) => label.toLowerCase().includes(word.toLowerCase()));
}

/** Returns the choices that match: first one that is exactly the text, then those that start with it, then the rest. */
export function bestMatches<T extends { label: string }>(choices: T[], typed: string): T[] {
  const text = typed.trim().toLowerCase();
  const rank = ({ label }: T): number =>
    Number(label.toLowerCase() === text) + Number(label.toLowerCase().startsWith(text));
  return choices.filter(({ label }) => matches(label, text)).sort((a, b) => rank(b) - rank(a));
}

/** Shows a dialog in which typing narrows a list, and Enter takes the first match. */
export function Chooser({ title, text, onText, choices, isLoading, failure }: Props): ReactNode {
  function choose(run: () => void): void {
    closeDialog();
    // The choice runs after the closing dialog has restored the focus, since it may move the focus elsewhere.
    requestAnimationFrame(() => setTimeout(run));
  }
  return (
    <Overlay kind="chooser">
      <Dialog aria-label={title} className="dialog">
        <SearchList
          {...{ text, onText, isLoading }}
          label={title}
          placeholder={`${title}…`}
          empty={failure ?? "Nothing matches."}
          options={choices.map((it) => ({ id: it.id, face: <ChoiceFace {...it} />, pick: () => choose(it.run) }))}
        />
      </Dialog>
    </Overlay>
  );
}
