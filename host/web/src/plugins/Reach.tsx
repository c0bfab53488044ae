import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { HeldRow, keyOfHeld } from "../access/HeldRow";
import { FILES, LeakWarning } from "../access/leak";
import { useAccess } from "../api/queries";
import type { PluginView } from "../api/schema";
import { Button } from "../controls/Button";
import { attempt } from "../controls/toast";
import { Trouble } from "../controls/Trouble";
import { editReach } from "./EditReach";

export function Reach({ plugin }: { plugin: PluginView }): ReactNode {
  const { id, bundle, bundled, manifest, has_the_agents_folders: hasFolders } = plugin;
  const access = useAccess();
  const holds = access.data?.find((it) => it.id === id)?.holds;
  const has = (type: string): boolean => holds?.some(({ need }) => need.type === type) ?? false;
  return (
    <section className="group" aria-label="Access">
      <h3>Access</h3>
      <Trouble error={access.error} />
      {hasFolders && (
        <p className="faint">
          It is part of Calzone, and has <Link href="/settings/files">the agent's folders</Link>.
        </p>
      )}
      {holds?.length === 0 && !hasFolders && (
        <p className="faint">{bundle ? "Its skills have been given nothing." : "It has no access."}</p>
      )}
      {holds && holds.length > 0 && (
        <ul className="entries tight">
          {holds.map((held) => (
            <HeldRow key={keyOfHeld(held)} holder={id} held={held} />
          ))}
        </ul>
      )}
      {FILES.some(has) && has("host") && <LeakWarning />}
      {(!bundled || Boolean(manifest?.hosts?.length)) && (
        <div className="buttons">
          <Button icon={Pencil} onPress={() => attempt(editReach(id))}>
            {bundled ? "Choose its hosts" : "Change its access"}
          </Button>
        </div>
      )}
    </section>
  );
}
