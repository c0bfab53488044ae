import type { ReactNode } from "react";
import { useModels } from "../api/queries";
import { Fold } from "../controls/Fold";
import { Snippet } from "../text/Code";

export function ConnectModel({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const reason = useModels().data?.reason;
  return (
    <section className="card stack connect">
      <div>
        <h3>{title}</h3>
        <p className="faint">{children}</p>
      </div>
      <p>
        Install{" "}
        <a href="https://ollama.com" target="_blank" rel="noreferrer">
          Ollama
        </a>{" "}
        on the computer that runs Calzone, and pull a model that can call tools. Calzone finds it by itself.
      </p>
      <Snippet text="ollama pull qwen3" />
      <Fold id="other-server" className="aside" summary="Use OpenAI or a compatible server">
        <div className="stack">
          <p>Start Calzone again with its key and the model's name. For another server, also set OPENAI_BASE_URL.</p>
          <Snippet text={"calzone stop\nOPENAI_API_KEY=your-key CALZONE_MODEL=openai:model-name calzone"} />
        </div>
      </Fold>
      {reason && <p className="faint small">{reason.message}</p>}
    </section>
  );
}
