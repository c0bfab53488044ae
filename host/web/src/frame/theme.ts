import { useLayoutEffect } from "react";
import { useStored } from "../stored";

export type Theme = "system" | "light" | "dark";

export function useThemeChoice(): [Theme, (theme: Theme) => void] {
  const [theme = "system", setTheme] = useStored<Theme>("theme");
  return [theme, setTheme];
}

/** Colours the page, and the browser's own bars to match. */
export function useTheme(): void {
  const [theme] = useThemeChoice();
  useLayoutEffect(() => {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const apply = (): void => {
      document.documentElement.dataset.theme = theme;
      const { backgroundColor } = getComputedStyle(document.body);
      document.querySelector("meta[name=theme-color]")?.setAttribute("content", backgroundColor);
    };
    apply();
    system.addEventListener("change", apply);
    return () => system.removeEventListener("change", apply);
  }, [theme]);
}
