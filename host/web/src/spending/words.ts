import type { Spent } from "../api/schema";
import { dollars } from "../format";

export function tokensOf({ input_tokens, output_tokens }: Spent): number {
  return input_tokens + output_tokens;
}

/** What had no price is not free, so it never reads as nothing. */
export function costOf(spent: Spent): string {
  if (!spent.unpriced) return dollars(spent.dollars);
  return spent.dollars > 0 ? `At least ${dollars(spent.dollars)}` : "Not priced";
}
