import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import type { SecretView } from "../api/schema";
import { Dialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Words } from "../text/Words";
import { Destination, putSecret, SecretFields, type Filled } from "./SecretFields";

export function SetSecret({ secret: { plugin, name, spec, source } }: { secret: SecretView }): ReactNode {
  const [filled, setFilled] = useState<Filled>();
  const close = useClose();
  const work = useMutation({
    mutationFn: async () => filled && putSecret(plugin, name, filled),
    onSuccess: close,
    gcTime: 0,
  });
  return (
    <Dialog title={`${source ? "Replace" : "Set"} the secret ${name} of ${plugin}`}>
      <Form verb="Save" work={work} isDisabled={!filled?.text}>
        <Words by="The plugin says">{spec.description}</Words>
        <p>
          <Destination spec={spec} />
        </p>
        <SecretFields filled={filled} onChange={setFilled} isRequired />
      </Form>
    </Dialog>
  );
}
