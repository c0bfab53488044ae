import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Menu as AriaMenu, MenuItem, MenuTrigger, Popover } from "react-aria-components";
import { IconButton } from "./Button";

export interface Choice {
  label: string;
  icon: LucideIcon;
  run: () => void;
  shortcut?: string | undefined;
}

/** `false` among the choices leaves one out. */
export function Menu({ label, choices }: { label: string; choices: (Choice | false)[] }): ReactNode {
  return (
    <MenuTrigger>
      <IconButton icon={Ellipsis} label={label} />
      <Popover className="popover" placement="bottom end">
        <AriaMenu className="options">
          {choices
            .filter((choice) => choice !== false)
            .map(({ label: text, icon: Icon, run, shortcut }) => (
              <MenuItem key={text} className="option" textValue={text} onAction={run}>
                <Icon />
                <span>{text}</span>
                {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
              </MenuItem>
            ))}
        </AriaMenu>
      </Popover>
    </MenuTrigger>
  );
}
