import { createContext, use } from "react";

export const ThreadContext = createContext("");

/** The id of the thread that is being shown. */
export function useThreadId(): string {
  return use(ThreadContext);
}
