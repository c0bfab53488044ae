import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronRight, Cpu } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, body } from "../api/client";
import { useModels } from "../api/queries";
import type { ProviderView } from "../api/schema";
import { ModelPicker } from "../compose/ModelPicker";
import { Caution } from "../controls/Caution";
import { Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { useSettings } from "../settings/useSettings";
import { WayBack } from "../settings/WayBack";
import { Name } from "../text/Words";
import { setDefaultModel } from "./defaultModel";
import { ProviderPage } from "./ProviderPage";
import "./providers.css";

function DefaultModel(): ReactNode {
  const { data: settings, error } = useSettings();
  const models = useModels().data;
  const choose = useMutation({ mutationFn: setDefaultModel });
  if (!settings) return <Trouble error={error} />;
  return (
    <section className="group" aria-label="Default model">
      <h3>Default model</h3>
      <p className="faint">A task uses it unless you pick another as you write it.</p>
      <ModelPicker
        label="Default model"
        look="plain"
        none="Automatic"
        model={choose.isPending ? choose.variables : settings.model}
        onChange={choose.mutate}
      />
      <Trouble error={choose.error} />
      {!settings.model && models?.default && (
        <p className="faint small">
          That is the one in <code>CALZONE_MODEL</code>, or else one of a local Ollama's. Now it is{" "}
          <Name>{models.default}</Name>.
        </p>
      )}
      {models && !models.default && (
        <Caution>
          There is none yet, so tasks wait.{" "}
          {models.models.length > 0 ? "Choose one here." : "Set up a provider below, then choose one of its models."}
        </Caution>
      )}
    </section>
  );
}

function Row({ provider: { id, name, ready } }: { provider: ProviderView }): ReactNode {
  const count = useModels().data?.models.filter((it) => it.startsWith(`${id}:`)).length;
  return (
    <li className="linked-row">
      <Cpu />
      <span className="grow">
        <Link href={`/settings/providers/${id}`}>{name}</Link>
      </span>
      {!ready && <span className="state">Not set up</span>}
      {ready && count === 0 && <span className="state waiting">No models found</span>}
      {ready && count !== undefined && count > 0 && <span className="state done">{counted(count, "model")}</span>}
      <ChevronRight />
    </li>
  );
}

export function Providers({ item }: { item: string | undefined }): ReactNode {
  const { data, error } = useQuery({ queryKey: ["providers"], queryFn: () => body(api.GET("/api/providers")) });
  if (!data) return <Trouble error={error} />;
  const open = data.providers.find(({ id }) => id === item);
  if (open) {
    return (
      <>
        <WayBack section="providers">All providers</WayBack>
        <ProviderPage provider={open} hasStore={!data.no_store} />
      </>
    );
  }
  return (
    <>
      <DefaultModel />
      <section className="group" aria-label="Providers">
        <h3>Providers</h3>
        <p className="faint">
          A provider sees what the agent reads. With Ollama on your own computer, all of that stays there.
        </p>
        <ul className="entries providers">
          {data.providers.map((it) => (
            <Row key={it.id} provider={it} />
          ))}
        </ul>
      </section>
    </>
  );
}
