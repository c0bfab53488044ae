import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Lines } from "../controls/Lines";
import { SaveButtons } from "../controls/SaveButtons";
import { toast } from "../controls/toast";
import { Trouble } from "../controls/Trouble";
import { useStored } from "../stored";
import { changeSettings, useSettings } from "./useSettings";

const MOST_CHARACTERS = 8000;

export function Instructions(): ReactNode {
  const { data, error } = useSettings();
  const [typed, setTyped] = useStored<string>("draft/instructions");
  const save = useMutation({
    mutationFn: (instructions: string) => changeSettings({ instructions }),
    onSuccess: () => {
      setTyped(undefined);
      toast({ message: "The instructions are saved." });
    },
  });
  if (!data) return <Trouble error={error} />;
  const text = typed ?? data.instructions;
  const length = Array.from(text).length;
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate(text);
      }}
    >
      <p>The agent is given these with every task, in every thread. Say who you are, and how you like things done.</p>
      <Lines
        label="Standing instructions"
        placeholder="I run a bakery in Leeds. Answer briefly, and give amounts in pounds."
        dir="auto"
        rows={10}
        readOnly={save.isPending}
        value={text}
        onChange={(next) => setTyped(next === data.instructions ? undefined : next)}
      />
      <SaveButtons work={save} isChanged={typed !== undefined} discard={() => setTyped(undefined)}>
        <span className={length > MOST_CHARACTERS ? "reason" : "faint small"}>
          {length.toLocaleString()} of {MOST_CHARACTERS.toLocaleString()} characters
        </span>
      </SaveButtons>
    </form>
  );
}
