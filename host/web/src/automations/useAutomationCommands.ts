import { navigate } from "wouter/use-browser-location";
import { useCommand } from "../frame/commands";
import { AUTOMATIONS, NEW_AUTOMATION } from "./paths";
import { useAutomations } from "./queries";
import { setPaused } from "./switches";

/** Registers the automation commands that are available on every screen. */
export function useAutomationCommands(): void {
  const { automations = [], paused } = useAutomations().data ?? {};
  useCommand("automations", () => navigate(AUTOMATIONS));
  useCommand("newAutomation", () => navigate(NEW_AUTOMATION));
  useCommand("pause", !paused && automations.length > 0 && (() => setPaused(true)));
  useCommand("resume", paused && (() => setPaused(false)));
}
