import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "../controls/Button";
import { Caution } from "../controls/Caution";
import { BareForm } from "../controls/Form";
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
  /** `base` holds the instructions as they were when the typing began. */
  const [base, setBase] = useStored<string>("draft/instructions-base");
  const save = useMutation({
    mutationFn: ([instructions, instructions_were]: [string, string | undefined]) =>
      changeSettings({ instructions, instructions_were }),
    onSuccess: () => {
      setTyped(undefined);
      toast({ message: "The instructions are saved." });
    },
  });
  if (!data) return <Trouble error={error} />;
  const text = typed ?? data.instructions;
  const length = Array.from(text).length;
  return (
    <BareForm onSubmit={() => save.mutate([text, base])}>
      <p>The agent is given these with every task, in every thread. Say who you are, and how you like things done.</p>
      <Lines
        label="Standing instructions"
        placeholder="I run a bakery in Leeds. Answer briefly, and give amounts in pounds."
        dir="auto"
        rows={10}
        readOnly={save.isPending}
        value={text}
        onChange={(next) => {
          if (typed === undefined) setBase(data.instructions);
          setTyped(next === data.instructions ? undefined : next);
        }}
      />
      {typed !== undefined && base !== undefined && base !== data.instructions && !save.isPending && (
        <>
          <Caution>
            They were changed elsewhere while you typed. Copy what you want to keep from the newer ones.
          </Caution>
          <Lines
            label="The newer instructions"
            dir="auto"
            rows={6}
            readOnly
            value={data.instructions}
            onChange={() => undefined}
          />
          <div className="buttons">
            <Button onPress={() => save.mutate([text, data.instructions])}>Save mine over them</Button>
          </div>
        </>
      )}
      <SaveButtons work={save} isChanged={typed !== undefined} discard={() => setTyped(undefined)}>
        <span className={length > MOST_CHARACTERS ? "reason" : "faint small"}>
          {length.toLocaleString()} of {MOST_CHARACTERS.toLocaleString()} characters
        </span>
      </SaveButtons>
    </BareForm>
  );
}
