import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { Autocomplete, Dialog, Input, ListBox, ListBoxItem, TextField } from "react-aria-components";
import { closeDialog, Overlay } from "./Dialog";
import { ChoiceFace, type Choice } from "./Menu";

interface Props {
  title: string;
  text: string;
  onText: (text: string) => void;
  choices: (Choice & { id: string })[];
}

export function matches(label: string, typed: string): boolean {
  return typed.split(/\s+/).every((word) => label.toLowerCase().includes(word.toLowerCase()));
}

/** Shows a dialog in which typing narrows a list, and Enter takes the first match. */
export function Chooser({ title, text, onText, choices }: Props): ReactNode {
  function choose(run: () => void): void {
    closeDialog();
    // The choice runs after the closing dialog has restored the focus, since it may move the focus elsewhere.
    requestAnimationFrame(() => setTimeout(run));
  }
  return (
    <Overlay kind="chooser">
      <Dialog aria-label={title} className="dialog">
        <Autocomplete inputValue={text} onInputChange={onText}>
          <TextField aria-label={title} autoFocus className="chooser-field">
            <Search />
            <Input role="combobox" aria-expanded placeholder={`${title}…`} />
          </TextField>
          <ListBox
            aria-label={title}
            className="options"
            renderEmptyState={() => <p className="faint">Nothing matches.</p>}
          >
            {choices.map(({ id, ...choice }) => (
              <ListBoxItem
                key={id}
                id={id}
                className="option"
                textValue={choice.label}
                onAction={() => choose(choice.run)}
              >
                <ChoiceFace {...choice} />
              </ListBoxItem>
            ))}
          </ListBox>
        </Autocomplete>
      </Dialog>
    </Overlay>
  );
}
