import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, body, byId } from "../api/client";
import { refresh } from "../api/queries";
import type { SetAside as Item } from "../api/schema";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { openDialog } from "../controls/Dialog";
import { Time } from "../controls/Time";
import { Trouble } from "../controls/Trouble";
import { reveal } from "../text/reveal";
import { Name } from "../text/Words";

const KINDS: Record<Item["kind"], string> = {
  skill: "Skill",
  server: "MCP server",
  "server-files": "Files that a server stored",
};

const update = (): Promise<void> => refresh(["storage"], ["skills"], ["servers"]);

function askToBringBack({ id, name }: Item): void {
  openDialog(
    <Ask
      title={`Bring back ${reveal(name)}?`}
      verb="Bring back"
      act={() => api.POST("/api/set-aside/{id}/restore", byId(id)).then(update)}
    >
      <p>Whatever has that name now is set aside in turn. Grants that went with it don't come back.</p>
    </Ask>,
  );
}

function askToErase({ id, name }: Item): void {
  openDialog(
    <Ask
      title={`Erase ${reveal(name)}?`}
      verb="Erase"
      isDangerous
      act={() => api.DELETE("/api/set-aside/{id}", byId(id)).then(update)}
    >
      <p>The files and secrets that were set aside with it are erased for good.</p>
    </Ask>,
  );
}

export function SetAside(): ReactNode {
  const { data = [], error } = useQuery({
    queryKey: ["storage", "set-aside"],
    queryFn: async () => (await body(api.GET("/api/set-aside"))).items,
    refetchOnMount: "always",
  });
  return (
    <section className="group" aria-label="Set aside">
      <h3>Set aside</h3>
      <p className="faint">A skill or MCP server that you replace or remove is kept here until you erase it.</p>
      <Trouble error={error} />
      {data.length > 0 && (
        <ul className="entries tight">
          {data.map((it) => (
            <li key={it.id}>
              <div className="grow">
                <Name>{it.name}</Name>
                <small>
                  {KINDS[it.kind]}, <Time at={it.at} />
                  {it.kind === "server-files" && `, in ${reveal(it.folder ?? "")}`}
                </small>
              </div>
              {it.kind !== "server-files" && <Button onPress={() => askToBringBack(it)}>Bring back</Button>}
              <Button look="quiet" onPress={() => askToErase(it)}>
                Erase
              </Button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
