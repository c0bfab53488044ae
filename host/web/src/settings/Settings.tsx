import {
  Bot,
  Brain,
  CircleDollarSign,
  Cpu,
  FolderLock,
  Gauge,
  MonitorSmartphone,
  Plug,
  Puzzle,
  ScrollText,
  ShieldCheck,
  SlidersHorizontal,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { Access } from "../access/Access";
import { BackButton } from "../frame/BackButton";
import { Memories } from "../memories/Memories";
import { Plugins } from "../plugins/Plugins";
import { Providers } from "../providers/Providers";
import { Servers } from "../servers/Servers";
import { Skills } from "../skills/Skills";
import { Budgets } from "../spending/Budgets";
import { Prices } from "../spending/Prices";
import { Devices } from "./Devices";
import { Files } from "./Files";
import { General } from "./General";
import { Instructions } from "./Instructions";
import "./settings.css";

interface Section {
  id: string;
  title: string;
  about: string;
  icon: LucideIcon;
  /** `item` is what follows the section in the address. */
  Page: (props: { item: string | undefined }) => ReactNode;
}

/** A screen that is added here gets its address, its row and its place in the palette. */
export const SECTIONS: [Section, ...Section[]] = [
  { id: "files", title: "Files", about: "The folders that agents may reach", icon: FolderLock, Page: Files },
  { id: "skills", title: "Skills", about: "The specialists that take on tasks", icon: Bot, Page: Skills },
  { id: "mcp", title: "MCP servers", about: "Tools from programs and services", icon: Plug, Page: Servers },
  { id: "plugins", title: "Plugins", about: "More tools and skills", icon: Puzzle, Page: Plugins },
  { id: "access", title: "Access", about: "Who can reach what, and what was denied", icon: ShieldCheck, Page: Access },
  { id: "providers", title: "Providers", about: "The models that the agent thinks with", icon: Cpu, Page: Providers },
  {
    id: "instructions",
    title: "Instructions",
    about: "What the agent is always told",
    icon: ScrollText,
    Page: Instructions,
  },
  { id: "memories", title: "Memories", about: "Notes that last between threads", icon: Brain, Page: Memories },
  { id: "budgets", title: "Budgets", about: "Limits, and today's spending", icon: Gauge, Page: Budgets },
  { id: "prices", title: "Prices", about: "What each model costs and holds", icon: CircleDollarSign, Page: Prices },
  {
    id: "devices",
    title: "Devices",
    about: "Sign a phone in, or a browser out",
    icon: MonitorSmartphone,
    Page: Devices,
  },
  {
    id: "general",
    title: "This browser",
    about: "Theme, notifications and keys",
    icon: SlidersHorizontal,
    Page: General,
  },
];

function section(id: string | undefined): Section {
  return SECTIONS.find((it) => it.id === id) ?? SECTIONS[0];
}

export function SettingsList({ open }: { open: string | undefined }): ReactNode {
  return (
    <nav className="pane list-pane" aria-label="Settings">
      <div className="pane-head">
        <h1>Settings</h1>
      </div>
      <div className="scroller">
        {SECTIONS.map(({ id, title, about, icon: Icon }) => (
          <Link
            key={id}
            href={`/settings/${id}`}
            className="section-link"
            aria-current={id === section(open).id ? "page" : undefined}
          >
            <Icon />
            <span>
              {title}
              <small>{about}</small>
            </span>
          </Link>
        ))}
      </div>
    </nav>
  );
}

export function SettingsPage({ id, item }: { id: string | undefined; item: string | undefined }): ReactNode {
  const { title, Page } = section(id);
  return (
    <div className="pane">
      <div className="pane-head ruled">
        <BackButton onPress={() => navigate(item ? `/settings/${section(id).id}` : "/settings")} />
        <h2>{title}</h2>
      </div>
      <div key={item} className="scroller" tabIndex={0}>
        <div className="column stack page">
          <Page item={item} />
        </div>
      </div>
    </div>
  );
}
