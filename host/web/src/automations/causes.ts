import type { Occurrence } from "../api/schema";
import { fullTime } from "../format";

/** Returns why an automation started, worded as the end of a sentence. */
export function causeOf({ cause, due }: Pick<Occurrence, "cause" | "due">): string {
  return {
    schedule: "on schedule",
    "catch-up": due ? `catching up on ${fullTime(due)}` : "catching up",
    webhook: "from its webhook",
    manual: "with Run now",
  }[cause];
}
