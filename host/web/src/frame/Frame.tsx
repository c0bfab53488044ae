/** The frame lays out the panes. A phone shows one at a time, and `data-shows` says which. */

import { useEffect, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { useRoute } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { useHasNoThreads } from "../api/queries";
import { AutomationList } from "../automations/AutomationList";
import { AutomationPane } from "../automations/AutomationPane";
import { useAutomationCommands } from "../automations/useAutomationCommands";
import { NewTask } from "../compose/NewTask";
import { openDialog, OpenDialog } from "../controls/Dialog";
import { Toasts, useUndo } from "../controls/toast";
import { askForFolder } from "../list/folders";
import { ListPane } from "../list/ListPane";
import { useLive } from "../live/useLive";
import { SettingsList, SettingsPage } from "../settings/Settings";
import { ThreadPane } from "../thread/ThreadPane";
import { useBadge } from "./badge";
import { Banner } from "./Banner";
import { useCommand } from "./commands";
import { listenToKeys } from "./keys";
import { useNotifications } from "./notifications";
import { Palette } from "./Palette";
import { go, here, isAmongThreads, usePlace } from "./place";
import { Shortcuts } from "./Shortcuts";
import { Sidebar, Tabs } from "./Sidebar";
import { useThemeChoice } from "./theme";

export function Frame(): ReactNode {
  const place = usePlace();
  const [inSettings, settings] = useRoute("/settings/:section?/:item?");
  const [inAutomations, automation] = useRoute("/automations/:item?/:view?");
  const inThreads = !inSettings && !inAutomations;
  const isAway = useLive();
  const isEmpty = useHasNoThreads();
  useBadge();
  useNotifications();
  useGlobalCommands();
  useAutomationCommands();

  const isFirstRun = isEmpty && inThreads && place.box === "all" && place.search === undefined;
  const isOpen = Boolean(place.thread ?? settings?.section ?? automation?.item) || place.isNew;
  return (
    <div className="frame" data-shows={isOpen ? "main" : isFirstRun ? "welcome" : "list"}>
      <Banner isAway={isAway} />
      <Sidebar />
      {inSettings && <SettingsList open={settings.section} />}
      {inAutomations && <AutomationList open={automation.item} />}
      {inThreads && <ListPane key={place.box} place={place} />}
      <main>
        {inSettings && <SettingsPage id={settings.section} item={settings.item} />}
        {inAutomations && <AutomationPane item={automation.item} isEditing={automation.view === "edit"} />}
        {inThreads && (place.thread ? <ThreadPane key={place.thread} id={place.thread} /> : <NewTask />)}
      </main>
      <Tabs />
      <OpenDialog />
      <Toasts />
    </div>
  );
}

function useGlobalCommands(): void {
  const [theme, setTheme] = useThemeChoice();
  const isDark = (): boolean =>
    theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
  const { box } = usePlace();
  useEffect(listenToKeys, []);
  useCommand("new", () => {
    go({ box, isNew: true }, { replace: here().isNew === true });
    document.querySelector<HTMLElement>(".new-page textarea")?.focus();
  });
  useCommand("search", () => {
    if (!isAmongThreads()) flushSync(() => go({ box }));
    const field = document.querySelector<HTMLInputElement>(".search input");
    field?.focus();
    field?.select();
  });
  useCommand("all", () => go({ box: "all" }));
  useCommand("unread", () => go({ box: "unread" }));
  useCommand("action", () => go({ box: "action" }));
  useCommand("snoozed", () => go({ box: "snoozed" }));
  useCommand("archived", () => go({ box: "archive" }));
  useCommand("undo", useUndo());
  useCommand("trash", () => go({ box: "trash" }));
  useCommand("settings", () => navigate("/settings"));
  useCommand("palette", () => openDialog(<Palette />));
  useCommand("help", () => openDialog(<Shortcuts />));
  useCommand("theme", () => setTheme(isDark() ? "light" : "dark"));
  useCommand("folder", () => askForFolder());
}
