import { createContext, use } from "react";

export const ThreadContext = createContext("");

export function useThreadId(): string {
  return use(ThreadContext);
}
