import { Search, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, Input, SearchField as AriaSearchField } from "react-aria-components";
import { go, here } from "../frame/place";

interface Props {
  name: string;
  search: string | undefined;
  onEnter: () => void;
}

export function SearchField({ name, search, onEnter }: Props): ReactNode {
  /** This holds text that an input method is still composing, which must not be searched for yet. */
  const [composing, setComposing] = useState<string>();
  const find = (text: string): void => go({ ...here(), search: text, at: undefined }, { replace: Boolean(search) });
  return (
    <AriaSearchField
      className="search"
      aria-label={`Search ${name}`}
      value={composing ?? search ?? ""}
      onChange={composing === undefined ? find : setComposing}
      onCompositionStart={() => setComposing(search ?? "")}
      onCompositionEnd={({ currentTarget }) => {
        setComposing(undefined);
        find(currentTarget.value);
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && composing === undefined) onEnter();
        if (event.key === "Enter" || (event.key === "Escape" && !search)) (event.target as HTMLElement).blur();
        event.continuePropagation();
      }}
    >
      <Search />
      <Input placeholder="Search" />
      {search ? (
        <Button className="button icon quiet">
          <X />
        </Button>
      ) : (
        <kbd aria-hidden>/</kbd>
      )}
    </AriaSearchField>
  );
}
