/** These fields show what a plugin wants, and let the user give it less. */

import { useState, type ReactNode } from "react";
import { usePlugins, useServers } from "../api/queries";
import type { Inspection } from "../api/schema";
import { Line } from "../controls/Line";
import { Portioned } from "../controls/Portioned";
import { Tick } from "../controls/Tick";
import { useSettings } from "../settings/useSettings";
import { Name } from "../text/Words";
import { FolderChoices } from "./FolderChoices";
import { pluginOf, toolName } from "./names";
import { callable, type ReachDraft } from "./reach";

interface Props {
  id: string;
  release: Inspection;
  draft: ReachDraft;
  onChange: (draft: ReachDraft) => void;
}

type List = "hosts" | "tools" | "skills" | "secrets";

export function Wants({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="wants">
      <legend className="part-title">{title}</legend>
      {children}
    </fieldset>
  );
}

export function ReachFields({ id, release: { manifest, bundle }, draft, onChange }: Props): ReactNode {
  const plugins = usePlugins().data ?? [];
  const servers = useServers().data?.servers ?? [];
  const settings = useSettings().data;
  // A bundle has no manifest to name tools, and may call the servers that it ships without being given them.
  const ofPlugins = callable(plugins.filter((it) => !it.bundle)).tools;
  const ofServers = servers.filter(({ plugin }) => plugin !== id).map((it) => toolName(it.id, "*"));
  // What the plugin has stays listed after it is unticked, even if the manifest doesn't name it.
  const [had] = useState(draft);
  const offered = (list: List, wanted: string[] = []): string[] => [...new Set([...wanted, ...had[list]])];
  const [hosts, tools, skills] = [
    offered("hosts", manifest?.hosts),
    offered("tools", bundle ? [...had.tools, ...ofServers, ...ofPlugins] : manifest?.tools),
    offered("skills", manifest?.skills),
  ];
  const called = new Set([...(bundle ? draft.tools : tools), ...skills].map(pluginOf));
  const theirs = plugins
    .flatMap((it) => (called.has(it.id) && it.id !== id ? it.secrets : []))
    .flatMap(({ plugin, name, source }) => (source ? [`${plugin}/${name}`] : []));
  const secrets = offered("secrets", theirs).filter((name) => name.includes("/"));
  const there = callable(plugins, servers);
  // A bundle's hosts only limit the hosts of the plugins that its skills call.
  const takesAnyHost = bundle
    ? draft.otherHosts !== "" || draft.tools.some((name) => ofPlugins.includes(name))
    : (manifest?.hosts?.some((host) => host.startsWith("*")) ?? !manifest);
  const wantsFolders = !manifest || Object.keys(manifest.folders ?? {}).length + had.folders.length > 0;
  const saysNothing = !manifest && !bundle;
  const wantsMemories = saysNothing || Boolean(manifest?.memories ?? had.memories);
  const wantsToRemember = saysNothing || manifest?.memories === "write" || had.memories === "write";
  const wantsAttachments = saysNothing || manifest?.attachments === true || had.attachments;
  const wantsModel = saysNothing || manifest?.model === true || had.model;
  const wantsCalls = wantsModel || tools.length + skills.length + secrets.length > 0;

  function tick(list: List, name: string, verb: string, isThere = true): ReactNode {
    const isOn = draft[list].includes(name);
    const others = draft[list].filter((it) => it !== name);
    return (
      <Tick
        key={name}
        isOn={isOn}
        isDisabled={!isThere && !isOn}
        onChange={() => onChange({ ...draft, [list]: isOn ? others : [...others, name] })}
      >
        {verb} {name === "*" ? <strong>any public host</strong> : <Name>{name}</Name>}
        {!isThere && <span className="faint"> (no installed plugin or server offers it)</span>}
      </Tick>
    );
  }

  return (
    <>
      {wantsFolders && (
        <Wants title="Folders">
          <FolderChoices
            id={id}
            manifest={manifest}
            folders={draft.folders}
            onChange={(folders) => onChange({ ...draft, folders })}
          />
        </Wants>
      )}
      {(wantsMemories || wantsAttachments) && (
        <Wants title="Memories and attachments">
          {wantsMemories && (
            <Tick
              isOn={draft.memories !== null}
              onChange={(isOn) => onChange({ ...draft, memories: isOn ? "read" : null })}
            >
              Read your memories
            </Tick>
          )}
          {wantsToRemember && (
            <Tick
              isOn={draft.memories === "write"}
              onChange={(isOn) => onChange({ ...draft, memories: isOn ? "write" : "read" })}
            >
              Change your memories, which steer the agent in every thread
            </Tick>
          )}
          {draft.memories && settings?.memories === false && (
            <p className="faint small">It has them only once they are switched on, in Settings &gt; Memories.</p>
          )}
          {wantsAttachments && (
            <Tick isOn={draft.attachments} onChange={(attachments) => onChange({ ...draft, attachments })}>
              Read the files attached to a thread in which it is called
            </Tick>
          )}
        </Wants>
      )}
      {(takesAnyHost || hosts.length > 0) && (
        <Wants title="Hosts">
          {hosts.map((host) => tick("hosts", host, "Reach"))}
          {takesAnyHost && (
            <Line
              label={hosts.length > 0 ? "Other hosts" : "Hosts that it may reach"}
              about="Such as example.org, *.example.org or localhost:8080, with spaces between them."
              value={draft.otherHosts}
              onChange={(otherHosts) => onChange({ ...draft, otherHosts })}
            />
          )}
        </Wants>
      )}
      {wantsCalls && (
        <Wants title="Calls">
          <Portioned total={tools.length} first={bundle ? had.tools.length + 12 : Infinity} noun="tool">
            {(shown) => tools.slice(0, shown).map((name) => tick("tools", name, "Call", there.tools.includes(name)))}
          </Portioned>
          {skills.map((name) => tick("skills", name, "Run the skill", there.skills.includes(name)))}
          {secrets.map((name) => tick("secrets", name, "Have those calls use the secret"))}
          {wantsModel && (
            <Tick isOn={draft.model} onChange={(model) => onChange({ ...draft, model })}>
              Ask the model, which sees what it sends and may cost money
            </Tick>
          )}
        </Wants>
      )}
      {!wantsFolders && !wantsMemories && !wantsAttachments && !wantsCalls && hosts.length === 0 && (
        <p className="faint">It asks for no folder, host, tool or model.</p>
      )}
    </>
  );
}
