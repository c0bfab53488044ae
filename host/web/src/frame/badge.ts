import { useEffect } from "react";
import { useOverview } from "../api/queries";

/** Shows the Action and Unread counts in the tab's title and icon, and on the installed app's icon. */
export function useBadge(): void {
  const { action = 0, unread = 0 } = useOverview().data ?? {};
  useEffect(() => {
    const counts = [action > 0 && `${action} in Action`, unread > 0 && `${unread} unread`].filter(Boolean);
    document.title = counts.length > 0 ? `(${counts.join(", ")}) Calzone` : "Calzone";
    const icon = action > 0 ? "/icon-action.svg" : unread > 0 ? "/icon-unread.svg" : "/icon.svg";
    document.querySelector("link[rel=icon]")?.setAttribute("href", icon);
    if ("setAppBadge" in navigator) navigator.setAppBadge(action + unread).catch(() => undefined);
  }, [action, unread]);
}
