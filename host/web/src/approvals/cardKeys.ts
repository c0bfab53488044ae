import type { KeyboardEvent, RefObject } from "react";
import type { DecisionKind } from "../api/schema";
import { useCommand } from "../frame/commands";

/** Scrolls the start of a card into view, and returns whether it was visible already. */
function wasInSight(card: HTMLElement | null): boolean {
  const [own, box] = [card?.getBoundingClientRect(), card?.closest(".scroller")?.getBoundingClientRect()];
  if (own && box && own.height > 0 && own.top >= box.top - 1 && Math.min(own.bottom, own.top + 200) <= box.bottom)
    return true;
  card?.scrollIntoView();
  return false;
}

/** Handles the keys of the decisions that are `offered`. The key for Approve first scrolls to a card out of sight. */
export function useDecisionKeys(
  card: RefObject<HTMLElement | null>,
  offered: DecisionKind[],
  start: (decision: DecisionKind) => void,
): void {
  useCommand("approve", offered.includes("approve") && (() => wasInSight(card.current) && start("approve")));
  useCommand("edit", offered.includes("edit") && (() => start("edit")));
  useCommand("reject", offered.includes("reject") && (() => start("reject")));
}

/** Ctrl+Enter sends a card's form. Enter in a one-line field doesn't, since other fields may still be out of sight. */
export function handleEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter") return;
  if (event.ctrlKey || event.metaKey) event.currentTarget.requestSubmit();
  if (event.target instanceof HTMLInputElement) event.preventDefault();
}
