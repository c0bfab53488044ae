import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { create } from "zustand";
import { Button } from "../controls/Button";
import { Segments } from "../controls/Segments";
import { Switch } from "../controls/Switch";
import { DESKTOP } from "../desktop";
import { CAN_NOTIFY, lookForArrivals } from "../frame/notifications";
import { useThemeChoice, type Theme } from "../frame/theme";
import { useStored } from "../stored";
import { Setting } from "./Setting";

const THEMES: { id: Theme; label: string }[] = [
  { id: "system", label: "System" },
  { id: "light", label: "Light" },
  { id: "dark", label: "Dark" },
];

/** This keeps Chromium's offer to install the page, which comes only once, soon after loading. */
const useInstaller = create<{ offer?: Event & { prompt?: () => Promise<unknown> } }>(() => ({}));

addEventListener("beforeinstallprompt", (offer) => useInstaller.setState({ offer }));
addEventListener("appinstalled", () => useInstaller.setState({ offer: undefined }));

function Notifications(): ReactNode {
  const [isWanted, setWanted] = useStored<boolean>("notify");
  const [permission, setPermission] = useState(() => (CAN_NOTIFY ? Notification.permission : undefined));
  async function change(isOn: boolean): Promise<void> {
    if (isOn) setPermission(await Notification.requestPermission());
    setWanted(isOn);
    lookForArrivals();
  }
  const about = {
    none: "This browser offers them only over HTTPS or on the server's own computer, and an iPhone only to an installed app.",
    denied: "The browser blocks them for this site. Allow them in its site settings, then load this page again.",
    usual: "When something lands in Action or Unread while you look elsewhere. A tab must be open.",
  };
  const state = permission === undefined ? "none" : permission === "denied" ? "denied" : "usual";
  return (
    <Setting title="Notifications" about={about[state]}>
      {state === "usual" && (
        <Switch
          label="Notifications"
          isOn={isWanted === true && permission === "granted"}
          onChange={(isOn) => void change(isOn)}
        />
      )}
    </Setting>
  );
}

export function General(): ReactNode {
  const [theme, setTheme] = useThemeChoice();
  const [keys = true, setKeys] = useStored<boolean>("keys");
  const { offer } = useInstaller();
  return (
    <>
      <ul className="entries">
        <Setting title="Theme" about="System follows the device.">
          <Segments label="Theme" value={theme} options={THEMES} onChange={setTheme} />
        </Setting>
        {!DESKTOP && <Notifications />}
        <Setting title="Single-key shortcuts" about="Such as j and k. The command palette works either way.">
          <Switch label="Single-key shortcuts" isOn={keys} onChange={setKeys} />
        </Setting>
        {!DESKTOP && (
          <Setting
            title="Install as an app"
            about="For a window and an icon of its own, choose Install or Add to Home Screen in the browser's menu."
          >
            {offer && <Button onPress={() => void offer.prompt?.()}>Install</Button>}
          </Setting>
        )}
      </ul>
      <p className="faint">
        To hear of work {DESKTOP ? "on a phone" : "with no tab open"}, see{" "}
        <Link href="/settings/notifications">Settings &gt; Notifications</Link>.
      </p>
      <p className="faint small">
        This page is built with{" "}
        <a href="/licenses.txt" target="_blank">
          open-source software
        </a>
        .
      </p>
    </>
  );
}
