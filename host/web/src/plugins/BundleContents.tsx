/** This lists the contents of a plugin in Claude Code's layout. */

import type { ReactNode } from "react";
import { Link } from "wouter";
import { useServers, useSkills } from "../api/queries";
import type { Bundle } from "../api/schema";
import { LongList } from "../controls/LongList";
import { ServerReason, ServerTags } from "../servers/ServerTags";
import { serverPath, skillPath } from "../settings/paths";
import { SkillTags } from "../skills/SkillTags";
import { reveal } from "../text/reveal";
import { Name, Words } from "../text/Words";

interface Props {
  bundle: Bundle;
  /** This is the plugin's id once the release is installed. Its skills and servers then have pages and states. */
  installedAs?: string;
}

function Skills({ bundle, installedAs }: Props): ReactNode {
  const live = useSkills().data?.filter(({ plugin }) => installedAs && plugin === installedAs);
  const all = Object.entries(bundle.skills);
  if (all.length === 0) return null;
  return (
    <LongList items={all} first={8} noun="skill" aria-label="Its skills">
      {([id, description]) => {
        const skill = live?.find((it) => it.id === id);
        return (
          <li key={id}>
            <div className="grow lines">
              <p>
                {skill ? <Link href={skillPath(id)}>{reveal(id)}</Link> : <Name>{id}</Name>}
                {skill ? <SkillTags skill={skill} kind="Skill" /> : <span className="state">Skill</span>}
                {installedAs && live && !skill && <span className="state">Overridden</span>}
              </p>
              <Words>{description}</Words>
            </div>
          </li>
        );
      }}
    </LongList>
  );
}

function Servers({ bundle, installedAs }: Props): ReactNode {
  const live = useServers().data?.servers.filter(({ plugin }) => installedAs && plugin === installedAs);
  const all = Object.entries(bundle.servers);
  if (all.length === 0) return null;
  return (
    <>
      <ul className="entries tight" aria-label="Its MCP servers">
        {all.map(([id, runs]) => {
          const server = live?.find((it) => it.id === id);
          return (
            <li key={id}>
              <div className="grow lines">
                <p>
                  {server ? <Link href={serverPath(id)}>{reveal(id)}</Link> : <Name>{id}</Name>}
                  {server ? (
                    <ServerTags server={server} kind="MCP server" />
                  ) : (
                    <span className="state">MCP server</span>
                  )}
                </p>
                <code className="faint">{reveal(runs)}</code>
                {server && <ServerReason server={server} />}
              </div>
            </li>
          );
        })}
      </ul>
      <p className="faint small">
        Each server has its own access, and starts with no folders and no network. You choose those under MCP servers.
        One that can't be confined waits there for your trust.
      </p>
    </>
  );
}

export function BundleContents(props: Props): ReactNode {
  const { ignored } = props.bundle;
  return (
    <>
      <Skills {...props} />
      <Servers {...props} />
      <p className="faint small">Calzone never runs a plugin's hooks or materializers.</p>
      {ignored.length > 0 && (
        <div>
          <div className="part-title">Left out</div>
          <ul className="all-titles small" aria-label="What is left out" tabIndex={0}>
            {ignored.map((it, at) => (
              <li key={at}>{reveal(it)}</li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
