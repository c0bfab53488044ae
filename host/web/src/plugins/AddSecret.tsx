import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { usePlugins } from "../api/queries";
import { Caution } from "../controls/Caution";
import { Dialog, useClose } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Line } from "../controls/Line";
import { Segments } from "../controls/Segments";
import { putSecret, SecretFields, type Filled } from "./SecretFields";

type Way = "header" | "query" | "basic";

const WAYS: { id: Way; label: string }[] = [
  { id: "header", label: "Header" },
  { id: "query", label: "Query" },
  { id: "basic", label: "Password" },
];

const KEYS: Record<Way, string> = { header: "Header name", query: "Parameter name", basic: "User name" };

/** Asks where a secret is sent as well as for its value, since the plugin has no manifest to say so. */
export function AddSecret({ plugin }: { plugin: string }): ReactNode {
  const [[name, setName], [host, setHost], [prefix, setPrefix]] = [useState(""), useState(""), useState("Bearer ")];
  const [way, setWay] = useState<Way>("header");
  const [keys, setKeys] = useState({ header: "Authorization", query: "", basic: "" });
  const [filled, setFilled] = useState<Filled>();
  const spec = { host: host.trim(), [way]: keys[way].trim(), prefix: (way === "header" && prefix) || undefined };
  const old = usePlugins()
    .data?.find(({ id }) => id === plugin)
    ?.secrets.find((it) => it.name === name.trim());
  const close = useClose();
  const work = useMutation({
    mutationFn: async () => filled && putSecret(plugin, name.trim(), filled, spec),
    onSuccess: close,
    gcTime: 0,
  });
  return (
    <Dialog title={`Add a secret for ${plugin}`} isSticky>
      <Form verb="Save" work={work} isDisabled={!filled?.text || !name.trim() || old !== undefined}>
        <Line label="Name" autoFocus required value={name} onChange={setName} />
        {old && !work.isPending && (
          <Caution>
            It has a secret of that name already. Choose another name, or replace that one in its own row.
          </Caution>
        )}
        <Line
          label="Host"
          about="Calzone adds the secret to the plugin's requests to this host, and to no other."
          required
          value={host}
          onChange={setHost}
        />
        <Segments label="Sent as" value={way} options={WAYS} onChange={setWay} />
        <Line label={KEYS[way]} required value={keys[way]} onChange={(key) => setKeys({ ...keys, [way]: key })} />
        {way === "header" && <Line label="Text before the secret" value={prefix} onChange={setPrefix} />}
        <SecretFields filled={filled} onChange={setFilled} isRequired />
      </Form>
    </Dialog>
  );
}
