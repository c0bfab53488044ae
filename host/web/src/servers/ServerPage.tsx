import { useMutation } from "@tanstack/react-query";
import { Pencil, Play, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { api, byId } from "../api/client";
import type { Level, ServerView } from "../api/schema";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { Caution } from "../controls/Caution";
import { openDialog } from "../controls/Dialog";
import { Portioned } from "../controls/Portioned";
import { Properties } from "../controls/Properties";
import { Switch } from "../controls/Switch";
import { attempt, toast } from "../controls/toast";
import { Explanation, Trouble } from "../controls/Trouble";
import { counted } from "../format";
import { pluginPath } from "../plugins/names";
import { skillPath } from "../settings/paths";
import { reveal } from "../text/reveal";
import { Callers } from "./Callers";
import { EditConfig } from "./EditConfig";
import { Log } from "./Log";
import { Reach } from "./Reach";
import { Reads } from "./Reads";
import { ServerTags } from "./ServerTags";
import { SignIn } from "./SignIn";
import { Tools } from "./Tools";
import { TryTool } from "./TryTool";
import { Variables } from "./Variables";

const LEVELS: Record<Level, string> = {
  full: "Full",
  landlock: "Partial",
  none: "None",
};

function askToRemove({ id, skills }: ServerView): void {
  async function act(): Promise<void> {
    await api.DELETE("/api/mcp-servers/{id}", byId(id));
    navigate("/settings/mcp", { replace: true });
  }
  const others = skills.filter((it) => it !== id);
  openDialog(
    <Ask title={`Remove ${id}?`} verb="Remove" isDangerous act={act}>
      <p>
        Its grants, secrets and switches go with it. Its entry and its private home are set aside, under Settings &gt;
        Storage. Your files and threads stay as they are.
        {others.length > 0 && ` ${counted(others.length, "skill")} will lose its tools.`}
      </p>
    </Ask>,
  );
}

function Reason({ server: { state, trouble, reason } }: { server: ServerView }): ReactNode {
  if (state === "failed") return <Trouble error={trouble} />;
  const text = trouble ? <Explanation error={trouble} /> : reason && reveal(reason);
  if (state === "idle" || state === "off") return text && <p className="faint">{text}</p>;
  return text && <Caution>{text}</Caution>;
}

function Facts({ server: { runs, remote, revision, confinement, plugin, skills } }: { server: ServerView }): ReactNode {
  const facts = {
    [remote ? "Address" : "Runs"]: runs && <code>{reveal(runs)}</code>,
    Confinement: confinement && LEVELS[confinement],
    Protocol: revision && reveal(revision),
    Plugin: plugin && <Link href={pluginPath(plugin)}>{plugin}</Link>,
    "Used by": skills.length > 0 && (
      <Portioned total={skills.length} first={20} noun="skill">
        {(shown) =>
          skills.slice(0, shown).map((id, at) => [
            at > 0 && ", ",
            <Link key={id} href={skillPath(id)}>
              {reveal(id)}
            </Link>,
          ])
        }
      </Portioned>
    ),
  };
  return <Properties className="small facts" of={facts} />;
}

export function ServerPage({ server }: { server: ServerView }): ReactNode {
  const { id, state, source, enabled, tools } = server;
  const reconnect = useMutation({
    mutationFn: () => api.POST("/api/mcp-servers/{id}/reconnect", byId(id)),
    onError: (error) => toast(error),
  });
  const turn = (isOn: boolean): void =>
    attempt(api.PUT("/api/mcp-servers/{id}/switch", { ...byId(id), body: { enabled: isOn } }));
  return (
    <>
      <div className="group">
        <div className="buttons">
          <h3 className="grow item-title">
            {reveal(id)} <ServerTags server={server} />
          </h3>
          <Switch label={`${id} is on`} isOn={enabled} onChange={turn} />
        </div>
        <Facts server={server} />
      </div>
      <Reason server={server} />
      <div className="buttons">
        <Button
          icon={RefreshCw}
          isDisabled={!enabled}
          isPending={reconnect.isPending}
          onPress={() => reconnect.mutate()}
        >
          {state === "idle" ? "Start" : "Reconnect"}
        </Button>
        <SignIn server={server} />
        {enabled && tools.length > 0 && (
          <Button icon={Play} onPress={() => openDialog(<TryTool server={server} />)}>
            Try a tool
          </Button>
        )}
        {source === "user" && (
          <Button icon={Pencil} onPress={() => openDialog(<EditConfig id={id} />)}>
            Edit its config
          </Button>
        )}
        {source === "user" && (
          <Button look="quiet" aria-label={`Remove ${id}`} onPress={() => askToRemove(server)}>
            Remove
          </Button>
        )}
      </div>
      <Reads server={server} />
      <Reach server={server} />
      <Callers server={server} />
      <Variables server={server} />
      <Tools server={server} />
      <Log id={id} />
    </>
  );
}
