import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button as AriaButton, Tooltip, TooltipTrigger, type ButtonProps } from "react-aria-components";

interface Props extends Omit<ButtonProps, "className" | "children"> {
  look?: "primary" | "plain" | "quiet" | "danger";
  icon?: LucideIcon;
  children: ReactNode;
  /** The button shows this key, which does the same as a press. */
  shortcut?: string | undefined;
}

export function Button({ look = "plain", icon: Icon, children, shortcut, ...rest }: Props): ReactNode {
  return (
    <AriaButton {...rest} className={`button ${look}`}>
      {Icon && <Icon />}
      {children}
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </AriaButton>
  );
}

interface IconProps extends Omit<Props, "children"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ look = "quiet", icon: Icon, label, shortcut, ...rest }: IconProps): ReactNode {
  return (
    <TooltipTrigger delay={600}>
      <AriaButton {...rest} aria-label={label} className={`button icon ${look}`}>
        <Icon />
      </AriaButton>
      <Tooltip className="tooltip" placement="bottom" offset={6}>
        {label}
        {shortcut && <kbd>{shortcut}</kbd>}
      </Tooltip>
    </TooltipTrigger>
  );
}
