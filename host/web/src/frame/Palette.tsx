import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CalendarClock, Folder, MessageSquare, Play } from "lucide-react";
import { useState, type ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, body } from "../api/client";
import { useOverview, useSkills } from "../api/queries";
import { automationPath } from "../automations/paths";
import { useAutomations } from "../automations/queries";
import { chooseSkill } from "../compose/NewTask";
import { bestMatches, Chooser } from "../controls/Chooser";
import { SECTIONS } from "../settings/Settings";
import { reveal } from "../text/reveal";
import { availableCommands, choice } from "./commands";
import { boxOf, go } from "./place";

export function Palette(): ReactNode {
  const [text, setText] = useState("");
  const [commands] = useState(() => availableCommands().filter((id) => id !== "palette"));
  const folders = useOverview().data?.folders ?? [];
  const skills = useSkills().data ?? [];
  const automations = useAutomations().data?.automations ?? [];
  const search = text.trim();
  const {
    data: found,
    error,
    isPending,
    isPlaceholderData,
  } = useQuery({
    queryKey: ["threads", "palette", search],
    queryFn: () => body(api.GET("/api/threads", { params: { query: { q: search, limit: 8 } } })),
    enabled: search !== "",
    placeholderData: keepPreviousData,
  });

  const actions = [
    ...commands.map(choice),
    ...folders.map(({ id, name }) => ({
      id,
      label: `Go to ${name}`,
      icon: Folder,
      run: () => go({ box: boxOf(id) }),
    })),
    ...skills.map(({ id }) => ({
      id: `skill ${id}`,
      label: `Run the skill ${reveal(id)}`,
      icon: Play,
      run: () => chooseSkill(id),
    })),
    ...automations.map(({ id, name }) => ({
      id: `automation ${id}`,
      label: `Automation: ${reveal(name ?? "")}`,
      icon: CalendarClock,
      run: () => navigate(automationPath(id)),
    })),
    ...SECTIONS.map(({ id, title, icon }) => ({
      id: `settings ${id}`,
      label: `Settings: ${title}`,
      icon,
      run: () => navigate(`/settings/${id}`),
    })),
  ];
  const threads = (search && found ? found.threads : []).map(({ id, title, hit }) => ({
    id,
    label: reveal(title),
    icon: MessageSquare,
    run: () => go({ box: "all", thread: id, search, at: hit?.seq }),
  }));
  const matching = bestMatches(actions, text);
  const isLoading = matching.length === 0 && (isPending || isPlaceholderData);
  return (
    <Chooser
      title="Type a command or search"
      text={text}
      onText={setText}
      choices={[...matching, ...threads]}
      isLoading={isLoading}
      failure={error?.message}
    />
  );
}
