import { stored } from "../stored";
import { COMMANDS, handlers, IDS, runCommand, type Command, type CommandId } from "./commands";

/** For this long after a key that is no shortcut, keys count as typing that missed its field. */
const TYPING_MS = 800;

/** These commands run only if no other key follows within the delay, so that typing "actually" doesn't approve. */
const DELAYED: CommandId[] = ["approve", "approveAll", "delete"];
const DELAY_MS = 450;

/** Turns key presses into commands, until the returned function is called. */
export function listenToKeys(): () => void {
  let typedAt = -Infinity;
  let held: ReturnType<typeof setTimeout> | undefined;
  function hold(id: CommandId): void {
    const handler = handlers.get(id);
    held = setTimeout(() => {
      held = undefined;
      if (handlers.get(id) === handler) runCommand(id);
    }, DELAY_MS);
  }
  function press(event: KeyboardEvent): void {
    if (held !== undefined && !event.repeat) {
      clearTimeout(held);
      [held, typedAt] = [undefined, event.timeStamp];
    }
    const target = event.target instanceof HTMLElement ? event.target : document.body;
    if (event.defaultPrevented || event.isComposing || document.querySelector(".backdrop, .popover")) return;
    if ((event.metaKey || event.ctrlKey) && !event.altKey && event.key === "k") {
      event.preventDefault();
      runCommand("palette");
    }
    if (target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
      if (event.key === "Escape") target.blur();
      return;
    }
    // Some keyboards make `#` or `/` with AltGr, which Windows reports as Ctrl and Alt.
    if (event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"))) return;
    const isCharacter = event.key.length === 1;
    if (isCharacter && stored("keys") === false) return;
    // With Caps Lock on, "A" must not approve everything.
    const key = /^[a-z]$/i.test(event.key) && !event.shiftKey ? event.key.toLowerCase() : event.key;
    const meant = IDS.filter((it) => (COMMANDS[it] as Command).key === (key === "Delete" ? "#" : key));
    // If two commands share a key, the later one is more specific and wins.
    const id = meant.findLast((it) => handlers.has(it)) ?? meant[0];
    if (isCharacter && key !== " " && (!id || event.timeStamp - typedAt < TYPING_MS)) typedAt = event.timeStamp;
    else if (id && handlers.has(id) && (!event.repeat || id === "next" || id === "previous")) {
      event.preventDefault();
      if (isCharacter && DELAYED.includes(id)) hold(id);
      else runCommand(id);
    }
  }
  addEventListener("keydown", press);
  return () => removeEventListener("keydown", press);
}
