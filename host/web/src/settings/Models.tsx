import { Cpu } from "lucide-react";
import type { ReactNode } from "react";
import { useModels } from "../api/queries";
import { Trouble } from "../controls/Trouble";
import { ConnectModel } from "./ConnectModel";

export function Models(): ReactNode {
  const { data, error } = useModels();
  if (!data) return <Trouble error={error} />;
  const models = [...new Set([data.default ?? "", ...data.models])].filter(Boolean);
  return (
    <>
      {models.length > 0 && (
        <>
          <p>These are on offer now. A task uses the default unless you pick another as you write it.</p>
          <ul className="entries">
            {models.map((model) => (
              <li key={model}>
                <Cpu />
                <span className="grow">{model}</span>
                {model === data.default && <span className="state done">Default</span>}
              </li>
            ))}
          </ul>
        </>
      )}
      <ConnectModel title={data.default ? "Connect another" : "Connect a model"}>
        A model that runs on your own computer keeps your files there.
      </ConnectModel>
    </>
  );
}
